"""Check a file of calls and expected decisions against the policy. No provider is asked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field
from pydantic_core import to_jsonable_python

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted
from offlocal.models.enums import Capability, Effect
from offlocal.policy.decision import Decision
from offlocal.policy.evaluator import PolicyEvaluator
from offlocal.projects.config.document import Document
from offlocal.projects.config.parser import MAX_BYTES
from offlocal.projects.config.sections import Section, validate_section
from offlocal.registry.tools import ToolDefinition
from offlocal.targets.resolver import Resolver
from offlocal.utils.files import read_text


class _FactsSection(Section):
    """Another provider may declare facts of its own."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    amount: int | None = None
    currency: str | None = None
    tables: list[str] | None = None
    row_count: int | None = None
    branch: str | None = None
    variable: str | None = None


class _CaseSection(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    expect: Effect
    name: str | None = None
    project: str | None = None
    environment: str | None = None
    component: str | None = None
    tool: str | None = None
    provider: str | None = None
    capability: Capability | None = None
    live: bool = False
    affects_environment: bool = True
    arguments: dict[str, Any] = Field(default_factory=dict)
    facts: _FactsSection = Field(default_factory=_FactsSection)


class _FileSection(Section):
    tests: list[Any] = Field(min_length=1)


@dataclass(frozen=True)
class CaseResult:
    location: str
    name: str
    expected: Effect
    decision: Decision

    @property
    def has_passed(self) -> bool:
        return self.decision.effect == self.expected


def run_policy_tests(context: RequestContext, path: Path) -> list[CaseResult]:
    """Raises `OfflocalError`, with the line, for a case that describes no possible call."""
    document = Document(read_text(path, MAX_BYTES)[0], str(path), has_typed_scalars=True, next_step=None)
    if not isinstance(document.data, dict):
        raise document.build_error((), "Expected `tests:` and a list of calls.")
    results = []
    for index, data in enumerate(validate_section(document, _FileSection, document.data, ()).tests):
        location = ("tests", index)
        if not isinstance(data, dict):
            raise document.build_error(location, "A test must hold keys and values.")
        case = validate_section(document, _CaseSection, data, location)
        with document.locate_errors(location):
            decision = _evaluate_case(context, case)
        parts = (case.tool, case.provider, case.capability, case.project, case.environment)
        name = case.name or " ".join(filter(None, parts))
        results.append(
            CaseResult(f"{path}:{document.get_line_number(location)}", name, case.expect, decision)
        )
    return results


def _evaluate_case(context: RequestContext, case: _CaseSection) -> Decision:
    resolver, registry = Resolver(context), context.app.registry
    tool = registry.get_tool(case.tool) if case.tool else None
    tools = [tool.name] if tool else []
    if tool and tool.plugin:
        plugin = tool.plugin
        if case.provider and registry.get_plugin(case.provider).name != plugin.name:
            raise OfflocalError(f"{tool.name} belongs to {plugin.name}, not to {quoted(case.provider)}.")
        capabilities, arguments = _list_capabilities(tool, case), _normalize_arguments(tool, case.arguments)
    elif tool and not tool.reaches_providers:
        raise OfflocalError(f"{tool.name} reaches no provider, so no rule applies to it.")
    elif case.provider and case.capability:
        plugin, capabilities, arguments = (
            registry.get_plugin(case.provider),
            [case.capability],
            case.arguments,
        )
        if tool and case.capability == "deploy" and plugin.spec.deploy_action:
            tools.insert(0, plugin.spec.deploy_action)
    else:
        raise OfflocalError("Give a provider's action as `tool`, or both `provider` and `capability`.")
    target = resolver.resolve_target(plugin, case.project, case.environment, case.component)
    evaluator = PolicyEvaluator(
        target,
        context.principal,
        tools,
        affects_environment=case.affects_environment,
        variables={"arguments": arguments, "facts": case.facts.model_dump(exclude_none=True)},
    )
    return evaluator.evaluate_static(capabilities, live=case.live)


def _list_capabilities(tool: ToolDefinition, case: _CaseSection) -> list[Capability]:
    action = tool.action
    choices = [action.capability, *action.may_need]
    if case.capability is None and not action.may_need:
        return [action.capability]
    if case.capability not in choices:
        raise OfflocalError(f"For {tool.name}, give `capability` as one of: {', '.join(choices)}.")
    assert case.capability is not None
    return sorted({action.capability, case.capability})


def _normalize_arguments(tool: ToolDefinition, arguments: dict[str, Any]) -> Any:
    """As a condition would see them. A test may leave out required arguments that no rule reads."""
    parameters = tool.parameters
    omitted_names = {*parameters.required_names} - arguments.keys()
    if omitted_names:
        parameters.validate_partially(arguments, omitted_names)
        fields = tool.action.arguments.model_fields
        defaults = {
            name: field.get_default(call_default_factory=True)
            for name, field in fields.items()
            if not field.is_required()
        }
        values = defaults | arguments
    else:
        values = parameters.validate(arguments).model_dump()
    values.pop(parameters.secret_name or "", None)
    return to_jsonable_python(values, fallback=str)
