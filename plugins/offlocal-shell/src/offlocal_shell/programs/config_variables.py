"""The variables that a JavaScript config file has, once it has loaded its env files."""

import re
from collections.abc import Mapping, Sequence

from offlocal.plugin import UNKNOWN_TEXT
from offlocal_shell.interpreter.wrappers import parse_env_file
from offlocal_shell.invocation import ProcessInvocation

VARIABLE_REFERENCE = re.compile(r"""\benv(?:\.|(?:<\w+>)?\(\s*["']|\[["'])([A-Za-z_]\w*)""")
FALLBACK_LITERAL = re.compile(r"""(?:\?\?|\|\|)\s*["']([^"']+)""")
_PATH_LITERAL = re.compile(r"""["'`]((?:[\w./-]*/)?\.env(?:[\w.-]|\$\{[^{}]*\})*)["'`]""")
_PATH_VARIABLE = re.compile(r"\bpath\s*:\s*(process\.env[^\n,}]+)")
_INTERPOLATION = re.compile(r"\$\{([^{}]*)\}")
_OVERRIDE_SETTING = re.compile(r"\b(?:override|overload)\s*:\s*true")


def load_config_variables(
    invocation: ProcessInvocation, config: str, default_paths: Sequence[str], *, imports_dotenv: bool
) -> dict[str, str]:
    """`default_paths` are the env files that the program loads. Of two files, the earlier one wins."""
    environ = invocation.variables
    paths = _list_env_paths(config, environ)
    overrides_environ = bool(_OVERRIDE_SETTING.search(config))
    if imports_dotenv:
        paths += filter(None, [environ.get("DOTENV_CONFIG_PATH")])
        overrides_environ |= "DOTENV_CONFIG_OVERRIDE" in environ
    if any(UNKNOWN_TEXT in path for path in paths):
        variables = dict.fromkeys(["DATABASE_URL", *VARIABLE_REFERENCE.findall(config)], UNKNOWN_TEXT)
        return {**environ, **variables} if overrides_environ else {**variables, **environ}
    variables = {}
    overrides: dict[str, str] = {}
    for path in reversed([*paths, *default_paths]):
        values = parse_env_file(invocation.read_file(path) or "")
        variables |= values
        if overrides_environ and (path in paths or not paths):
            overrides |= values
    # Variables that a provider's program injects would win over any file that does not override them.
    return {**({} if invocation.process.state.injected_target else variables), **environ, **overrides}


def _list_env_paths(config: str, environ: Mapping[str, str]) -> list[str]:
    paths = [_evaluate_expression(expression, environ) for expression in _PATH_VARIABLE.findall(config)]
    paths += [
        _INTERPOLATION.sub(lambda match: _evaluate_expression(match[1], environ), literal)
        for literal in _PATH_LITERAL.findall(config)
    ]
    if "dotenv-flow" in config:
        mode = environ.get("NODE_ENV", "")
    elif arguments := re.search(r"\bloadEnvConfig\((.*)", config):
        # @next/env loads production's files unless its second argument, `dev`, is true.
        mode = "development" if re.search(r",\s*true", arguments[1]) else "production"
        mode = "test" if environ.get("NODE_ENV") == "test" else mode
    else:
        return paths
    return [*paths, f".env.{mode}.local", ".env.local", f".env.{mode}"]


def _evaluate_expression(expression: str, environ: Mapping[str, str]) -> str:
    """Supports `process.env.NAME`, with an optional `?? "fallback"`. Other expressions are unknown."""
    reference, fallback = VARIABLE_REFERENCE.search(expression), FALLBACK_LITERAL.search(expression)
    if not reference or re.search(r"[=!]=", expression):
        return UNKNOWN_TEXT
    return environ.get(reference[1]) or (fallback[1] if fallback else UNKNOWN_TEXT)
