"""What the `stripe` program, and requests to Stripe's API, would do. For the shell hook."""

import re
from collections.abc import Iterator
from dataclasses import replace

from offlocal.plugin import (
    Capability,
    CommandEffect,
    CommandOptions,
    CommandRequest,
    CommandSpec,
    CommandTarget,
    Invocation,
    Program,
    is_unknown,
)

_SHORT_VALUE_OPTIONS = "-d -e -p -l -v -i -f -a -b"
# Every other long option is a parameter of the API, and takes a value.
_FLAGS = {"--live", "--confirm", "--dry-run", "--show-headers", "--dark-style", "--print-secret", "--list"}
_FLAGS |= {"--print-json", "--skip-verify", "--latest", "--use-configured-webhooks"}
_LOCAL_COMMANDS = {"", "login", "logout", "version", "completion", "open", "samples", "serve", "resources"}
_LOCAL_COMMANDS |= {"status", "feedback", "community", "docs", "plugin", "whoami"}
_READ_VERB = re.compile(
    r"(?:get|list|listen|retrieve|search|tail|upcoming|create_preview)(?:_\w+)?|\w+_lines"
)
_READ_VERBS = {"balance_transactions", "line_items", "payment_methods"}
_DELETE_VERB = re.compile(r"(?:delete|del)(?:_\w+)?")
_CANCELLATION = re.compile(r"cancel[_-]at(?:[_-]period[_-]end)?(?:=(?!false)| |$)")
_ACTIONS = {
    "refunds": "create_stripe_refund",
    "products": "create_stripe_product",
    "prices": "create_stripe_price",
    "customers": "create_stripe_customer",
    "subscriptions": "create_stripe_subscription",
    "payment_links": "create_stripe_payment_link",
}


def build_command_spec() -> CommandSpec:
    return CommandSpec(
        programs=[Program(["stripe", "@stripe/cli"], _describe_invocation)],
        hosts=["api.stripe.com", "files.stripe.com"],
        describe_request=_describe_request,
        example="stripe refunds create --charge ch_123 --live",
    )


def _build_effect(
    summary: str, capability: Capability, mode: str | None, action: str | None
) -> CommandEffect:
    target = CommandTarget(
        "stripe",
        f"{mode or 'an undetermined'} mode",
        lambda resource, _: mode in (None, resource.mode),
        is_certain=mode is not None,
    )
    return CommandEffect(summary, capability, target, action=action, live=mode == "live")


def _get_key_mode(key: str) -> str | None:
    match = re.search(r"\b[srp]k_(live|test)_", key)
    return match[1] if match else None


def _describe_invocation(invocation: Invocation) -> Iterator[CommandEffect]:
    parameters = {argument for argument in invocation.arguments if argument.startswith("--")} - _FLAGS
    options = CommandOptions(invocation.arguments, " ".join([_SHORT_VALUE_OPTIONS, *parameters]))
    command = options.get_operand(0)
    key = invocation.variables.get("STRIPE_API_KEY") or options.get("--api-key")
    mode = (
        _get_key_mode(key)
        if key
        else "live"
        if "--live" in invocation.arguments or options.has("--live")
        else "test"
    )
    if command == "config":
        if options.has("--list"):
            effect = _build_effect("stripe config --list", "read", mode, None)
            yield replace(effect, needs_approval="It prints a credential.")
        return
    if command in _LOCAL_COMMANDS or options.has("--dry-run"):
        return
    if is_unknown(*options.operands[:2]) and command not in ("get", "post", "delete"):
        mode = mode if key or mode == "live" else None  # The unknown text may include `--live`.
    # The verb follows the resource, which may follow a namespace, as in `checkout sessions list`.
    words = [word for word in options.operands[:3] if re.fullmatch(r"[a-z_]+", word)]
    if command in ("trigger", "fixtures", "post"):
        words = [command]
        if command == "fixtures":
            invocation.read_file(options.get_operand(1))
    capability: Capability = "write"
    action = _ACTIONS.get(command) if words[1:] == ["create"] else None
    is_subscription = any("subscriptions" in operand for operand in options.operands[:2])
    if is_subscription and ("cancel" in words or _CANCELLATION.search(" ".join(invocation.arguments))):
        capability, action = "delete", "cancel_stripe_subscription"
    elif any(map(_DELETE_VERB.fullmatch, words)):
        capability = "delete"
    if _is_read(words) or (
        len(options.operands) == 1
        and words == [command]
        and command not in ("trigger", "fixtures", "post", "delete")
    ):
        capability, action = "read", None
    effect = _build_effect(" ".join(["stripe", *words]), capability, mode, action)
    yield replace(effect, reveals_secrets=options.has("--print-secret"), secrets=options.get_all("--api-key"))


def _is_read(words: list[str]) -> bool:
    verbs = [word for word in words if not word.startswith(("add_", "update_", "remove_"))]
    return any(map(_READ_VERB.fullmatch, verbs)) or (len(words) == 2 and words[1] in _READ_VERBS)


def _describe_request(request: CommandRequest, invocation: Invocation) -> Iterator[CommandEffect]:
    capability, action = request.capability, None
    if capability == "write":
        action = _ACTIONS.get(request.path.removeprefix("/v1/"))
    if "/subscriptions/" in request.path and (capability == "delete" or _CANCELLATION.search(request.body)):
        capability, action = "delete", "cancel_stripe_subscription"
    elif request.path.endswith(("/search", "/create_preview")):
        capability = "read"
    yield _build_effect(request.summary, capability, _get_key_mode(request.credential), action)
