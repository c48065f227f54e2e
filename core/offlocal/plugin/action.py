"""What an action declares, and what it proposes before a change."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from inspect import Parameter, getdoc, signature
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from offlocal.models.enums import Capability

Handler = Callable[..., Awaitable[Any]]


@dataclass(frozen=True)
class Action:
    """A provider's tool. `@provider.action(...)` takes the fields from `capability` on as options."""

    name: str
    description: str
    build_arguments: Callable[[], type[BaseModel]]
    _: KW_ONLY
    capability: Capability
    """The capability that every call needs."""
    may_need: tuple[Capability, ...] = ()
    """Further capabilities that the action's plan may ask for."""
    listed: bool = True
    """False keeps it out of the default tool list; `find_actions` still finds it."""
    untrusted: bool = False
    """The result holds text that outsiders can write."""
    whole_account: bool = False
    """The result goes beyond the mapped resource, so a token that is limited to projects is refused."""
    keywords: str = ""
    """Search terms for `find_actions`."""
    narrow: str = "Ask for less, for example with a smaller limit."
    """How to get the rest when a reply was truncated."""
    unavailable: Callable[[Mapping[str, str]], str | None] | None = None
    """Given the process environment, returns why the action is disabled, or None."""
    uri: str | None = None
    """Also serve this read as an MCP resource; `{name}` stands for an argument."""
    format_arguments: Callable[[Mapping[str, Any]], Mapping[str, Any]] | None = None
    """Formats unvalidated arguments for the preview of a change set's step that cannot be planned yet."""
    input_schema: Mapping[str, Any] | None = None
    """Set by `from_schema`."""
    find_sql: Callable[[Mapping[str, Any]], Sequence[str]] | None = None
    """With `from_schema`: given the arguments, returns those that are SQL, whose literals may be secrets."""

    @cached_property
    def arguments(self) -> type[BaseModel]:
        """Built on first use, so that unlisted actions add nothing to start-up."""
        return self.build_arguments()

    @property
    def read_only(self) -> bool:
        """A read-only action returns its data. Any other returns a `Plan`."""
        return self.capability == "read" and not self.may_need

    @classmethod
    def of(cls, handler: Handler, **declaration: Any) -> Action:
        """Declare an action from a function's name, docstring and parameters after the first."""
        description = " ".join((getdoc(handler) or "").partition("\n\n")[0].split())
        return cls(handler.__name__, description, lambda: _build_arguments_model(handler), **declaration)

    @classmethod
    def from_schema(
        cls, name: str, description: str, schema: Mapping[str, Any], **declaration: Any
    ) -> Action:
        """Declare an action that is known only at run time, from the JSON Schema of its arguments."""
        return cls(name, description, lambda: _SchemaArguments, input_schema=schema, **declaration)


@dataclass(frozen=True)
class Plan:
    """A change that is prepared but not sent. The guard calls `perform` only if it may run."""

    summary: str
    """One line for the person who approves and for the audit log."""
    perform: Callable[[], Awaitable[Any]]
    _: KW_ONLY
    preview: Mapping[str, Any] = field(default_factory=dict)
    """What the approver is shown. The default is the arguments. The guard describes a secret argument."""
    side_effects: Sequence[str] = ()
    """Consequences that the approver should know about, one sentence each."""
    content: Any = None
    """What was looked up and will be sent, such as the commit behind a branch. It binds the approval."""
    needs: Sequence[Capability] = ()
    """Capabilities on top of the declared one, out of the action's `may_need`."""
    because: str | None = None
    """Why it needs those capabilities. It appears in the preview and in the reason for a block."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """For rules' conditions: `amount`, `currency`, `tables`, `row_count`, `branch`, `variable`."""
    live: bool = False
    """It reaches production or real money, whatever the environment is called."""
    affects_environment: bool = True
    """False for a write that changes no running system, such as a comment. It skips production's default."""
    touches: Sequence[str] = ()
    """Canonical keys of what it changes beyond the mapping's own."""
    needs_approval: str | None = None
    """Why a person must see it, whatever the rules say."""
    waivable: bool = False
    """An allow rule that names this tool overrides `needs_approval`."""
    idempotency_header: str | None = None
    """The header in which the provider takes an idempotency key. The guard generates and stores the key."""
    irreversible: str | None = None
    """What about it cannot be undone, such as data that is dropped or money that is moved."""
    check_with: str | None = None
    """How to find out whether the change was made if the response is lost."""
    estimate: Callable[[], Awaitable[Mapping[str, Any]]] | None = None
    """Returns more fields for the preview. It runs only when a person will see them."""


class _SchemaArguments(BaseModel):
    """Holds arguments that were validated against a JSON Schema."""

    model_config = ConfigDict(extra="allow", defer_build=True)


def _build_arguments_model(handler: Handler) -> type[BaseModel]:
    parameters = list(signature(handler, eval_str=True).parameters.values())[1:]
    fields: dict[str, Any] = {
        parameter.name: (
            parameter.annotation,
            ... if parameter.default is Parameter.empty else parameter.default,
        )
        for parameter in parameters
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return create_model(handler.__name__, __config__=config, **fields)
