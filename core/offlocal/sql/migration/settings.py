"""Classify changes to configuration parameters, by SET or set_config()."""

from offlocal.sql.findings import Finding, report_approval, report_destructive, report_write
from offlocal.sql.names import parse_name
from offlocal.sql.tokens import Tokens, build_word_set, get_token, split_tokens

_HARMLESS_PARAMETERS = build_word_set("""
    check_function_bodies client_min_messages constraints default_table_access_method default_tablespace
    default_with_oids idle_in_transaction_session_timeout lock_timeout maintenance_work_mem row_security
    search_path statement_timeout time timezone transaction_timeout work_mem xmloption
""")
# With any other value, the server would tokenize later statements differently from the lexer.
_LEXER_PARAMETER_VALUES = {
    "standard_conforming_strings": ("on", "true"),
    "client_encoding": ("utf8", "utf-8"),
    "names": ("utf8", "utf-8"),
}


def parse_assignment(tokens: Tokens) -> tuple[str, str]:
    """Return the parameter and its first value from the tokens that follow SET."""
    name, end = parse_name(tokens, 1 if get_token(tokens, 0).key in ("local", "session") else 0)
    return str(name), get_token(tokens, end + 1 if get_token(tokens, end).key in ("=", "to") else end).value


def is_harmless_assignment(tokens: Tokens) -> bool:
    finding = classify_setting(*parse_assignment(tokens))
    return finding.label == "write" and not finding.needs_approval


def classify_set_config(argument_tokens: Tokens) -> Finding:
    match split_tokens(argument_tokens):
        case [[name], value, _] if name.kind == "string":
            is_literal = len(value) == 1 and value[0].kind == "string"
            return classify_setting(name.value, value[0].value if is_literal else "")
    return report_destructive("set_config() changes a parameter whose name is computed at run time")


def classify_setting(parameter: str, value: str) -> Finding:
    parameter = parameter.lower()
    if parameter in _LEXER_PARAMETER_VALUES:
        if value.lower() not in _LEXER_PARAMETER_VALUES[parameter]:
            return report_destructive(f"Setting {parameter} changes how later statements are parsed")
    # A name with a dot belongs to the application or to an extension.
    elif parameter not in _HARMLESS_PARAMETERS and "." not in parameter:
        return report_approval("SET changes the role or a server parameter")
    return report_write("SET changes a parameter of the session")
