"""The list of sensitive files: those that hold credentials or configure an agent's permissions."""

import os

from .patterns import compile_lazily

_TEMPLATE_SUFFIX = r"[.\-_](?:example|sample|template|tmpl|dist)(?:\.(?:md|txt|json|ya?ml|js|ts))?"
_BACKUP_SUFFIX = r"(?:(?:\.\d+)?\.(?:bak|backup|old|orig|save|swp)|~)?"

# Each pattern matches whole path segments at any depth. A matching directory covers its contents.
_SEGMENT_PATTERNS = (
    r"\.git|\.offlocal|\.runtime-mcp[^/]*",
    # Environment files, except templates such as `.env.example`.
    rf"\.env(?!(?:[.\-_][^/]*|rc)?{_TEMPLATE_SUFFIX}$)[^/]*",
    r"(?!(?:example|sample|template)\.env$)[^/]*\.env(?:\.(?:local|dev|development|staging|prod|production))*",
    rf"\.dev\.vars(?!(?:\.[^/]*)?{_TEMPLATE_SUFFIX}$)[^/]*|\.flaskenv|local\.settings\.json",
    # Private keys and key stores.
    r"[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn)",
    r"id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*(?:\.txt)?|\.ssh|\.gnupg",
    # Infrastructure state and cloud credentials.
    r"[^/]*\.(?:tfvars(?:\.json)?|tfstate[^/]*)|\.terraform|\.terraformrc|credentials\.tfrc\.json",
    r"\.(?:aws|azure|kube|boto|s3cfg|vault-token|vault_pass(?:word)?(?:\.txt)?)|(?:[^/]*\.)?kubeconfig(?:\.ya?ml)?",
    r"\.docker/config\.json|\.dockercfg|\.config/(?:gcloud|gh|stripe|rclone)",
    r"\.railway/config\.json|\.supabase/access-token|com\.vercel\.cli",
    r"(?:\.?|[^/]*[-_.])credentials\.json|(?:client_secret|service[^/]{0,16}account)[^/]*\.json",
    r"[^/]{0,100}(?:firebase-adminsdk|service[-_]?account)[^/]{0,100}\.json",
    r"\.secrets|\.?secrets(?:\.(?:local|dev|development|staging|prod|production))?\.(?:json|ya?ml|toml)",
    # Credentials of package managers and other command-line tools.
    r"\.(?:npmrc|yarnrc\.yml|pypirc|netrc|pgpass|pg_service\.conf|htpasswd|git-credentials|sentryclirc)",
    r"_netrc|pgpass\.conf|\.my(?:login)?\.cnf|\.(?:cargo|gem)/credentials(?:\.toml)?",
    # Shell and REPL histories. Without the dot, `order_history` is an ordinary name.
    r"\.[^/]*_history|fish_history|consolehost_history\.txt",
    # MCP client settings hold tokens and this server's own access mode.
    r"\.?mcp\.jsonc?|[^/]*mcp[-_](?:config|settings)\.json|claude_desktop_config\.json|\.claude\.json",
    r"\.(?:claude|gemini|qwen|zed|vscode)/settings(?:\.local)?\.json|opencode\.jsonc?",
    r"\.codex/(?:config\.toml|auth\.json)|\.gemini/oauth_creds\.json|\.continue/(?:config\.[a-z]+|mcpservers)",
)

_sensitive_path = compile_lazily(rf"(?:^|/)(?:{'|'.join(_SEGMENT_PATTERNS)}){_BACKUP_SUFFIX}(?:/|$)")


def is_sensitive_path(path: str | os.PathLike[str]) -> bool:
    """Return whether `path`, relative to a checkout, is a sensitive file or is inside a sensitive directory.

    The comparison ignores case and accepts both `/` and `\\` as separators.
    """
    segments = os.fspath(path).casefold().replace("\\", "/").split("/")
    # Windows ignores trailing dots and spaces, and opens `.env::$DATA` as `.env`.
    normalized = (segment.removesuffix("::$data").rstrip(". ") for segment in segments)
    return _sensitive_path().search("/".join(filter(None, normalized))) is not None
