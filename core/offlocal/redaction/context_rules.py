"""Finds secrets by their surrounding syntax: URLs, auth schemes, cookies, commands, SQL."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .names import NameKind, classify_name
from .patterns import compile_lazily
from .spans import MASK, Span
from .values import SAMPLE_LENGTH, is_credential_like, is_generated, is_placeholder, is_variable_name


class ContextRule(NamedTuple):
    triggers: tuple[str, ...]
    """The pattern cannot match unless one of these is in the lower-cased text."""
    pattern: Callable[[], re.Pattern[str]]
    """Its last group that matched is the secret."""
    is_secret: Callable[[str], bool]

    def find(self, text: str) -> Iterator[Span]:
        for match in self.pattern().finditer(text):
            if (group := match.lastindex) and self.is_secret(match[group][:SAMPLE_LENGTH]):
                yield match.span(group)


def _is_literal_value(value: str) -> bool:
    return not is_placeholder(value) and not is_variable_name(value)


def _is_url_password(value: str) -> bool:
    return _is_literal_value(value) and value not in ("password", "pass", "PASSWORD", "pwd")


def _is_scheme_value(value: str) -> bool:
    return _is_literal_value(value) and (is_generated(value) or (len(value) > 11 and value.endswith("=")))


_ARGUMENT = r"""(?:'([^'\r\n]{1,256})'|"([^"\r\n]{1,256})"|([^\s'"`-][^\s'"`]*))"""
_SAME_COMMAND = r"(?:[ \t]++[^\s|;&]{1,80}+){0,12}?[ \t]++"
_HOST = r"(?=[\w\[$%{/(])"
# The colon in `${USER:-app}` does not end the user name.
_USER_IN_URL = r"""(?:\$\{[^\s{}]{1,80}+\}|[^\s"'<>`/:?#\[]){0,128}+"""
# `host:8080/path?to=a@b` has a port, not a password.
_PASSWORD_IN_URL = (
    rf"(?!\d{{2,5}}[/?#,<>])((?:[^\s\"`/]|/(?!/)){{1,256}}?)@(?![^\s\"'`/?,;@]{{0,64}}@){_HOST}"
)
_WEBHOOKS = (
    r"hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]{1,16}/){0,3}([\w/-]{16,})",
    r"discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d{1,24}/([\w-]{16,})",
    r"office\.com/webhook(?:b2)?/([\w@/-]{32,})",
    r"hooks\.zapier\.com/hooks/catch/\d{1,16}/(\w{5,})",
    r"hook\.(?:\w{1,8}\.)?(?:make|integromat)\.com/(\w{16,})",
    r"api\.netlify\.com/build_hooks/(\w{16,})",
    r"api\.vercel\.com/v\d/integrations/deploy/\w{1,64}/(\w{6,})",
    r"api\.cloudflare\.com/client/v4/[\w/]{1,32}/deploy_hooks/([\w-]{16,})",
    r"invoice\.stripe\.com/i/acct_\w{1,32}/(\w{16,})",
    r"pay\.stripe\.com/invoice/acct_\w{1,32}/(\w{16,})",
)

CONTEXT_RULES = (
    ContextRule(
        ("@",),
        compile_lazily(rf":(?://|\\/\\/){_USER_IN_URL}:{_PASSWORD_IN_URL}"),
        _is_url_password,
    ),
    ContextRule(("@",), compile_lazily(r"://([\w.~%+=-]{16,}+)(?::|:[0-9a-f]{32})?@"), is_credential_like),
    ContextRule(
        ("@tcp(", "@unix("), compile_lazily(r":([^\s:@\"']{1,128}+)@(?:tcp|unix)\("), _is_url_password
    ),
    ContextRule(
        ("jdbc:oracle",), compile_lazily(r"jdbc:oracle:\w{1,8}:\w{1,64}/([^\s@]{1,128}+)@"), _is_url_password
    ),
    ContextRule(
        ("%40",),
        compile_lazily(r"%3A%2F%2F[\w.-]{0,64}+%3A((?:[\w.~-]|%(?!40|2F)){1,256}+)%40"),
        _is_url_password,
    ),
    ContextRule((".com/",), compile_lazily("|".join(_WEBHOOKS)), _is_literal_value),
    ContextRule(
        ("bearer", "basic"),
        compile_lazily(r"(?:[Bb]earer|BEARER|Basic)(?:[ \t]{1,4}|%20|\+)([\w.~+/|:%-]{7,}[\w+/~-]=*)"),
        _is_scheme_value,
    ),
    ContextRule(
        ("auth",),
        compile_lazily(r"""uthorization\\?["']?: ?\\?["']?[\w-]{2,24} ([\w.~+/:-]{16,}=*)"""),
        is_generated,
    ),
    ContextRule(("code", "appid="), compile_lazily(r"[?&](?:code|appid)=([\w.~%/+=-]{16,})"), is_generated),
    ContextRule((" pass:",), compile_lazily(r"-pass(?:in|out|word)? pass:(\S+)"), _is_literal_value),
    ContextRule(
        ("secret set",),
        compile_lazily(rf"secret set{_SAME_COMMAND}(?:--body|-b)[ =]{_ARGUMENT}"),
        _is_literal_value,
    ),
    ContextRule(("::add-mask::",), compile_lazily(r"""::add-mask::([^\s"']+)"""), _is_literal_value),
    ContextRule(
        (" -",),
        compile_lazily(
            r""" (?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?"""
            r"""[\w.@$%{}+\[\]/-]{0,128}+:(?!//)([^\s'"]+)"""
        ),
        lambda value: (
            _is_url_password(value) and not (value.isdigit() and len(value) < 6) and value[0] != "$"
        ),
    ),
    ContextRule(
        (" -u ", " --user "),
        compile_lazily(r""" (?:-u|--user) ["']?([\w-]{16,}+):(?![^\s"'])"""),
        is_credential_like,
    ),
    ContextRule(
        ("mysql", "mariadb"),
        compile_lazily(rf"(?:mysql\w{{0,8}}|mariadb[\w-]{{0,8}}){_SAME_COMMAND}-p{_ARGUMENT}"),
        _is_literal_value,
    ),
    ContextRule(
        ("sshpass", "login ", "login\t", "mongo", "-cli", "sqlcmd", "bcp", "mosquitto_", "ldap"),
        compile_lazily(
            rf"(?:(?:sshpass|login|mongo(?:sh|dump|restore|export|import)?)(?:{_SAME_COMMAND})-p"
            rf"|(?:redis|valkey)-cli{_SAME_COMMAND}-a|(?:sqlcmd|bcp|mosquitto_[ps]ub){_SAME_COMMAND}-P"
            rf"|ldap[a-z]{{3,6}}{_SAME_COMMAND}-w)[ \t]*+{_ARGUMENT}"
        ),
        _is_literal_value,
    ),
    ContextRule(
        ("identified",),
        compile_lazily(
            r"(?i)(?<! is )(?<! be )(?<! are )identified(?: with \w{1,40})? (?:by|as) "
            r"""(?:'((?:[^'\r\n]|''){1,256})'|"([^"\r\n]{1,256})")"""
        ),
        _is_literal_value,
    ),
    ContextRule(
        ("identified",), compile_lazily(r"IDENTIFIED BY (?!PASSWORD|RANDOM)([\w$#]+)"), _is_literal_value
    ),
    ContextRule(
        ("auth",), compile_lazily(r'"(?:AUTH|auth)" (?:"[^"\s]{1,64}" )?"([^"\s]{1,256})"'), _is_literal_value
    ),
    ContextRule(
        ("auth", "cred", "login("),
        compile_lazily(
            r"(?:[Aa]uth(?: ?= ?)?|Credentials?|\.login)\("
            r"""(?:"[^"\n]{0,80}"|'[^'\n]{0,80}'|[\w.]{1,40}), ?"""
            r"""(?:"([^"\s]{4,256})"|'([^'\s]{4,256})')\)"""
        ),
        _is_url_password,
    ),
    # A line of .pgpass: host:port:database:user:password.
    ContextRule(
        (":5432:", ":6543:"),
        compile_lazily(r":(?:5432|6543):[\w*-]{1,64}:[\w.*-]{1,64}:(\S+)"),
        _is_literal_value,
    ),
)

_cookie_header = compile_lazily(
    r"""(?:(?i:cookies?)(?:\\*["'],|\\*["']?(?:[ \t]*(?:=>|[:=])|[ \t]))|\ -b\ )[ \t\[]*+b?\\*["']?"""
    r"""((?:[^\s=;"'\\,]{1,128}+=(?:"[^\s";]{1,4096}+"|[^\s;"'\\]*+)(?:;[ ]?(?:[a-z]{6,11};[ ]?){0,3})?)++)"""
)
_cookie = compile_lazily(r"([^\s=;]++)=?([^\s;]*)")
_COOKIE_ATTRIBUTES = frozenset(("path", "domain", "expires", "max-age", "samesite", "priority"))


def find_cookies(text: str) -> Iterator[Span]:
    """Mask the cookies that could be credentials, and keep settings such as `theme=dark`."""
    for header in _cookie_header().finditer(text):
        for cookie in _cookie().finditer(text, *header.span(1)):
            name, value = cookie[1], cookie[2][:SAMPLE_LENGTH]
            if value == MASK or name.lower() in _COOKIE_ATTRIBUTES or not _is_literal_value(value):
                continue
            if len(value) >= 16 or classify_name(name) > NameKind.PLAIN or is_generated(value):
                yield cookie.span(2)
