"""Every action and the everyday commands and pages through each interface, on a usual and a large set-up."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import Any

import httpx

from benchmarks.measurement import print_ratio, select_size, time_call
from benchmarks.sample_project import SampleProject, open_sample_project
from benchmarks.tour import allow_every_action, run_tour
from offlocal.plugin.sandbox import PROJECT
from offlocal.projects import environments, mappings, notes, projects, rules
from offlocal.settings import find_executable
from offlocal.targets.resolver import Resolver

Times = dict[str, float]
_TOKEN = "made-up-for-this-benchmark"
_COMMANDS = (
    *(
        "project",
        "env",
        "mappings",
        "policy",
        "memory",
        "audit",
        "audit verify",
        "approvals",
        "plugins",
        "actions",
    ),
    *("context", "logs staging", "diagnose staging", "compare staging production"),
    f"deploy staging --project {PROJECT} --provider vercel --dry-run",
)
_PAGES = ("/approvals", "/projects", "/policy", "/audit", "/server", "/about")


def run(rounds: int) -> None:
    for name, interface in (
        ("stdio", _time_stdio),
        ("HTTP", _time_http),
        ("CLI", _time_cli),
        ("Console", _time_console),
    ):
        samples: dict[bool, dict[str, list[float]]] = {False: defaultdict(list), True: defaultdict(list)}
        for _ in range(min(rounds, select_size(3, quick=1))):
            for is_large in (False, True):
                with open_sample_project() as sample:
                    _add_projects(sample, extra_project_count=30 if is_large else 0)
                    for job, duration_ms in interface(sample).items():
                        samples[is_large][job].append(duration_ms)
        small, large = (
            {job: median(durations) for job, durations in item.items()} for item in samples.values()
        )
        label = f"{name}, median of {len(small)} jobs"
        print_ratio(label, list(large.values()), list(small.values()), "one project")
        slowest_job = max(large, key=large.__getitem__)
        label = f"{name}, slowest: `{slowest_job}`"
        print_ratio(label, samples[True][slowest_job], samples[False][slowest_job], "one project")


def _add_projects(sample: SampleProject, extra_project_count: int) -> None:
    """Each further project has two environments of five mappings, three rules and thirty notes."""
    allow_every_action(sample)
    with sample.admin.transaction() as admin:
        main = Resolver(admin).resolve_project(PROJECT)
        for number in range(extra_project_count):
            project, _ = projects.create_project(admin, f"Client {number}")
            for name in ("staging", "production"):
                project_env, _ = environments.add_environment(admin, project, name)
                for provider, part in sample.fake_providers.parts.items():
                    mappings.map_resource(admin, project_env, provider, part.mappings[name])
            for provider in list(sample.fake_providers.parts)[:3]:
                rules.add_rule(admin, "allow", {"project": project.slug, "provider": provider})
            for index in range(30):
                notes.write_note(admin, main, None, f"Note {number}.{index} on how the nightly import works.")


def _time_tour(sample: SampleProject, call: Callable[..., str]) -> Times:
    call("diagnose_environment", environment="staging")  # Loads what is loaded on first use.
    return dict(run_tour(sample, call))


def _time_stdio(sample: SampleProject) -> Times:
    with sample.connect() as client:
        return _time_tour(sample, client.call)


@contextmanager
def _run_http_server(sample: SampleProject) -> Iterator[str]:
    environ = (
        os.environ
        | sample.variables
        | {"HTTP_AUTH_TOKEN": _TOKEN, "HTTP_STATELESS": "true", "HTTP_JSON_RESPONSE": "true"}
    )
    command = [*find_executable("offlocal"), "serve", "--port", "0"]
    with subprocess.Popen(
        command, env=environ, cwd=sample.checkout, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield next(
                match[0] for line in server.stderr or () if (match := re.search(r"http://\S+/mcp", line))
            )
        finally:
            server.terminate()


def _time_http(sample: SampleProject) -> Times:
    headers = {"Authorization": f"Bearer {_TOKEN}", "Accept": "application/json, text/event-stream"}
    with (
        _run_http_server(sample) as url,
        httpx.Client(headers=headers, trust_env=False, timeout=60) as client,
    ):

        def call(tool: str, /, **arguments: Any) -> str:
            request = {
                "jsonrpc": "2.0",
                "id": 1,
                "method": "tools/call",
                "params": {"name": tool, "arguments": arguments},
            }
            text: str = client.post(url, json=request).json()["result"]["content"][0]["text"]
            return text

        return _time_tour(sample, call)


def _time_cli(sample: SampleProject) -> Times:
    run = partial(subprocess.check_output, env=os.environ | sample.variables, cwd=sample.checkout)
    return {
        command_line: time_call(partial(run, [*find_executable("offlocal"), *command_line.split()]))[0]
        for command_line in _COMMANDS
    }


def _time_console(sample: SampleProject) -> Times:
    with sample.open_console() as client:
        for page in _PAGES:
            client.get(page).raise_for_status()
        return {page: time_call(partial(client.get, page))[0] for page in _PAGES}
