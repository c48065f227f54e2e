"""The public plugin API: everything that a provider package needs. See docs/plugins.md."""

from offlocal.errors import MissingCredential, OfflocalError, OutOfScope, ProviderError, quoted, suggest
from offlocal.models.enums import Capability, Kind, kind_of
from offlocal.plugin.action import Action, Plan
from offlocal.plugin.arguments import Cursor, Id, Limit, LineLimit, Secret, Since, Sql, Text, VariableName
from offlocal.plugin.call import Call, Environment, Peer
from offlocal.plugin.concurrency import each_outcome, together
from offlocal.plugin.factory import Definition, ProviderFactory, ProviderHost
from offlocal.plugin.globs import Globs
from offlocal.plugin.hookspecs import hookimpl
from offlocal.plugin.http import Api, Auth, Response, Segments
from offlocal.plugin.insights import (
    Candidate,
    Commit,
    Event,
    Finding,
    Health,
    LogSample,
    Release,
    ReleasePlan,
    ReleaseStep,
    RequestCount,
    StepResult,
    Traffic,
    Weight,
)
from offlocal.plugin.logs import Level, LogLine, LogQuery, Logs, level_of
from offlocal.plugin.provider import Provider
from offlocal.plugin.resource import Resource
from offlocal.plugin.shaping import json_bytes, offset_of, pick, present
from offlocal.plugin.spec import ProviderSpec
from offlocal.settings import read_choice, read_number
from offlocal.utils.files import write_atomically
from offlocal.utils.git import find_git_root
from offlocal.utils.threads import run_cpu_bound
from offlocal.utils.times import iso, now, to_datetime
from offlocal.utils.truncation import TRUNCATION_MARKER
lazy from offlocal.plugin.commands import (
    UNKNOWN_TEXT,
    CommandEffect,
    CommandRequest,
    CommandSpec,
    CommandTarget,
    Invocation,
    Program,
    is_unknown,
)
lazy from offlocal.utils.command_options import CommandOptions

__all__ = [
    "TRUNCATION_MARKER",
    "UNKNOWN_TEXT",
    "Action",
    "Api",
    "Auth",
    "Call",
    "Candidate",
    "Capability",
    "CommandEffect",
    "CommandOptions",
    "CommandRequest",
    "CommandSpec",
    "CommandTarget",
    "Commit",
    "Cursor",
    "Definition",
    "Environment",
    "Event",
    "Finding",
    "Globs",
    "Health",
    "Id",
    "Invocation",
    "Kind",
    "Level",
    "Limit",
    "LineLimit",
    "LogLine",
    "LogQuery",
    "LogSample",
    "Logs",
    "MissingCredential",
    "OfflocalError",
    "OutOfScope",
    "Peer",
    "Plan",
    "Program",
    "Provider",
    "ProviderError",
    "ProviderFactory",
    "ProviderHost",
    "ProviderSpec",
    "Release",
    "ReleasePlan",
    "ReleaseStep",
    "RequestCount",
    "Resource",
    "Response",
    "Secret",
    "Segments",
    "Since",
    "Sql",
    "StepResult",
    "Text",
    "Traffic",
    "VariableName",
    "Weight",
    "each_outcome",
    "find_git_root",
    "hookimpl",
    "is_unknown",
    "iso",
    "json_bytes",
    "kind_of",
    "level_of",
    "now",
    "offset_of",
    "pick",
    "present",
    "quoted",
    "read_choice",
    "read_number",
    "run_cpu_bound",
    "suggest",
    "to_datetime",
    "together",
    "write_atomically",
]
