"""Finds credentials by their format, without context."""

from collections.abc import Iterator

from .patterns import build_translation_table, compile_lazily, translate_ascii
from .spans import Span
from .values import is_generated

# To stay linear, a format has at most one unbounded part, after which nothing can fail.
_ALNUM = "[A-Za-z0-9]"
_HEX = "[0-9a-f]"
_B64 = "[A-Za-z0-9+/]"

# Prefixes that no ordinary name has. Always masked.
_UNAMBIGUOUS_FORMATS = (
    r"gh[pousr]_[A-Za-z0-9]{16}\w*(?:\.[\w-]{8,}){0,2}",  # GitHub
    r"github_pat_\w{20,}",
    r"gl(?:pat|dt|rt|ptt|cbt|ft|imt|oas|soat|agent|ffct)-[\w-]{20,}(?:\.\w{2,}){0,2}",  # GitLab
    rf"sk_(?:live|test|org|prod)_(?:live_|test_)?{_ALNUM}{{8,}}",  # Stripe, Clerk, WorkOS
    rf"(?:rk|rkcs|ek)_(?:live|test)_{_ALNUM}{{8,}}",
    rf"whsec_{_B64}{{12,}}=*",
    r"sbp_\w{12,}",  # Supabase
    r"sb_secret_[\w-]{12,}",
    r"vercel_blob_rw_\w{16,}",
    r"sk-(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,}",  # Anthropic, OpenAI, OpenRouter
    r"xox[abcdeoprs](?:\.xox[bp])?-\d[\w%-]{10,}",  # Slack
    r"xapp-\d-[\w-]{10,}",
    rf"olk_{_HEX}{{32,}}",  # offlocal's own
    r"AIza[\w-]{30,}",  # Google
    r"GOCSPX-[\w-]{20,}",
    r"ya29\.[\w.-]{20,}",
    r"AGE-SECRET-KEY-1[A-Z0-9]{20,}",
    r"\$(?:2[abxy]?\$\d\d|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]{0,10}|apr1|[156y7])\$[\w./+=,$-]{20,}",
    r"SCRAM-SHA-256\$\d{1,8}:[\w+/=$:]{20,}",
    r"pbkdf2[_:]sha\d{1,3}[$:][\w+/=$.:]{20,}",
    r"scrypt:\d{1,8}:[\w$:]{20,}",
    rf"\{{S?(?:SHA|MD5)\d{{0,3}}\}}{_B64}{{20,}}=*",
    # A PEM private key, itself in base64.
    rf"LS0tLS1CRUdJTi{_B64}{{0,20}}?(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW){_B64}*=*",
)

# Prefixes that could begin an ordinary name: masked at the start of a word, if the rest looks generated.
_AMBIGUOUS_PREFIXES = r"""
    sk- sk_ vc[piark]_ npm_ pypi- rubygems_ hf_ api_org_ gsk_ r8_ xai- pplx- csk- nvapi- fw_ tvly- pcsk_
    lsv2_(?:pt|sk)_ do[opr]_v1_ shp(?:at|ca|pa|ss)_ sq0(?:atp|csp)- lin_(?:api|oauth)_ ntn_ secret_ nf[pcoub]_
    dckr_(?:pat|oat)_ pscale_(?:tkn|pw|oauth)_ napi_ npg_ rnd_ fo1_ glsa_ glc_ sntry[suai]_ ph[xsa]_ figd_
    pul- PMAK- NRAK- NRII- xkeysib- xsmtpsib- HRKU- ATATT ATCTT ATBB AKCp cmVmdGtu bkua_ CCIPAT_ CFPAT- tskey-
    cfut_ cfat_ AVNS_ tr_(?:dev|prod|stg|pat)_ signkey- sdk- wandb_v1_ xaat- xau_ ops_ pat-(?:na|eu)\d-
    EAA[A-Z] dapi hv[sbr]\. dp\.(?:pt|st|ct|sa|scim|audit)\.(?:[a-z_-]{1,20}\.)? sl\.(?:u\.)? 1//0
    pdl_(?:live|sdbx)_apikey_ FLWSECK(?:_TEST)?- mlsn\. sgp_ polar_(?:oat|pat)_ duffel_(?:live|test)_
    shippo_(?:live|test)_ rpa_ ico- access-(?:production|sandbox|development)- APP_USR- ghcr_ jina_ AstraCS:
    GR1348941 AQVN lip_ cio(?=\w{32}\b)
"""
_AMBIGUOUS_FORMATS = (
    rf"(?:glc_|sntrys_|ops_|fm[12][ar]?_){_B64}{{30}}[\w+/=-]*",
    *(rf"{prefix}[\w-]{{20,}}=*" for prefix in _AMBIGUOUS_PREFIXES.split()),
    rf"npg_{_ALNUM}{{12,}}",
    r"AVNS_[\w-]{14,}",
    rf"re_{_ALNUM}{{8,9}}_{_ALNUM}{{16,}}",  # Resend; a Stripe refund has no second underscore
    r"SG\.[\w-]{16,32}\.[\w-]{16,}",  # SendGrid
    r"sk\.eyJ[\w.-]{20,}",  # Mapbox
    rf"pat{_ALNUM}{{14}}\.{_HEX}{{40,}}",  # Airtable
    rf"{_ALNUM}{{14}}\.atlasv1\.[\w=-]{{40,}}",  # Terraform
    r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",  # Discord
    r"[\w~.-]{3}\dQ~[\w~.-]{30,}",  # Microsoft Entra
    r"AAAA[\w-]{7}:APA91b[\w-]{40,}",  # Firebase
    r"A{19}[\w%]{20,80}%3D[\w%]{20,}",  # X
)
# Fixed-length formats, which need no randomness check.
_FIXED_LENGTH_FORMATS = (
    r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}",  # AWS
    rf"SK{_HEX}{{32}}",  # Twilio
    rf"key-{_HEX}{{32}}",  # Mailgun
    rf"{_HEX}{{32}}-(?:us\d\d?|{_HEX}{{8}}-{_HEX}{{8}})",  # Mailchimp, Mailgun
    rf"md5{_HEX}{{32}}",  # PostgreSQL
    r"\*[0-9A-F]{40}",  # MySQL
    r"(?:bot)?\d{8,10}:(?:AA[\w-]{32,35}|[\w-]{35})",  # Telegram
)
# An escape such as `\n` or `%20` ends a word too.
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"

_word_start = compile_lazily(_WORD_START)
# UUIDs and commit hashes are frequent in logs and tables, so skipping them saves most of the time.
_uuid_or_commit_hash = compile_lazily(
    rf"(?:{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}|{_HEX}{{40}})(?![\w.$+-])"
)
_unambiguous_token = compile_lazily("|".join(_UNAMBIGUOUS_FORMATS))
_ambiguous_token = compile_lazily(
    rf"{_WORD_START}(?:(?P<fixed>{'|'.join(_FIXED_LENGTH_FORMATS)})(?![A-Za-z0-9])|{'|'.join(_AMBIGUOUS_FORMATS)})"
)
_jwt = compile_lazily(r"eyJ[\w-]{8,}(?:\.[\w-]+|\.(?=\.)){0,4}")
_client_secret = compile_lazily(rf"_secret_({_ALNUM}{{20,}})")  # Stripe's: the id before it is public
_example = compile_lazily(r"(?i)[_.-](?:x{6,}|your[\w-]*|[a-z_-]*[_-]here)$")

# After translation, every format contains a long run of `a` and no space.
_MIN_RUN = "a" * 16
_CHARACTER_CLASSES = build_translation_table(
    lambda c: "a" if c.isalnum() or c in "_-.$+" else " " if c <= " " or c in "\"'<>()[]" else ","
)


def find_formatted_tokens(text: str) -> Iterator[Span]:
    character_classes, match_uuid_or_hash = (
        translate_ascii(text, _CHARACTER_CLASSES) + " ",
        _uuid_or_commit_hash().match,
    )
    position = character_classes.find(_MIN_RUN)
    while position >= 0:
        if uuid_or_hash := match_uuid_or_hash(text, position):
            end = uuid_or_hash.end()
        else:
            end = character_classes.find(" ", position)
            yield from _find_in_word(text, character_classes.rfind(" ", 0, position) + 1, end)
        position = character_classes.find(_MIN_RUN, end)


def _find_in_word(text: str, start: int, end: int) -> Iterator[Span]:
    for match in _unambiguous_token().finditer(text, start, end):
        # `mark_test_complete` contains `rk_test_`.
        if not _is_example(match[0]) and (
            _word_start().match(text, match.start()) or is_generated(match[0][:40])
        ):
            yield match.span()
    for match in _jwt().finditer(text, start, end):
        # Without dots it is plain JSON in base64, such as a page cursor.
        if "." in match[0] or match[0].startswith("eyJhbGci"):
            yield match.span()
    for match in _ambiguous_token().finditer(text, start, end):
        if match["fixed"] or _is_generated_token(match[0]):
            yield match.span()
    for match in _client_secret().finditer(text, start, end):
        if is_generated(match[1]):
            yield match.span(1)


def _is_example(token: str) -> bool:
    return _example().search(token, 0, 64) is not None


def _is_generated_token(token: str) -> bool:
    if "-----" in token or token.startswith(("sk-ssh-", "sk-ecdsa-")):
        return False
    return is_generated(token[-40:]) and not _is_example(token)
