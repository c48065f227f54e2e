from pathlib import PureWindowsPath

from offlocal.redaction import is_sensitive_path

SENSITIVE_PATHS = """
    .env .ENV .env.local api/.Env.Production .envrc prod.env app.env.local prod.env.bak .env.example.bak/x
    .env.example.local .env::$DATA .dev.vars .git/config .git./config .offlocal/config.yaml .runtime-mcp.json
    certs/Server.PEM tls.key tls.key~ id_rsa deploy/id_ed25519.bak .ssh/config .npmrc .yarnrc.yml .sentryclirc
    .mcp.json .cursor/mcp.json .codex/config.toml .codex//auth.json .claude/./settings.local.json
    opencode.jsonc claude_desktop_config.json terraform.tfstate.backup prod.tfvars.json .terraform/x
    kubeconfig .secrets/db .bash_history .docker/config.json .my.cnf .flaskenv client_secret_1.json
    shop-firebase-adminsdk-x1.json shop-service-account.json serviceAccountKey.json gcp-credentials.json
    config/secrets.yml .streamlit/secrets.toml .cargo/credentials.toml
""".split()  # noqa: SIM905
ORDINARY_PATHS = """
    .env.example .env.sample .env.local.example .env.template .envrc.example .dev.vars.example example.env
    .env.example.md .gitignore .github/ci.yml env.py src/env.d.ts src/app.env.ts id_rsa.pub id_rsa_parser.py
    src/key.ts secrets.ts secrets.py credentials.py docs/mcp.md app/order_history/page.tsx .docker/Dockerfile
    terraform.tfvars.example app/secrets/page.tsx
""".split()  # noqa: SIM905


def test_credential_files_are_sensitive():
    assert [path for path in SENSITIVE_PATHS if not is_sensitive_path(path)] == []


def test_templates_and_source_files_are_not_sensitive():
    assert [path for path in ORDINARY_PATHS if is_sensitive_path(path)] == []


def test_windows_paths_are_normalized():
    assert is_sensitive_path(PureWindowsPath("api/.env. "))
