"""Scripts and env files that a command uses without naming them. Never execute these commands."""

import json

import pytest

from tests.plugins.shell.checkout import STAGING_URL

MIGRATE = "npx prisma migrate deploy"
IMPORT_DOTENV = 'import "dotenv/config";'
PATH_TEMPLATE = 'config({ path: `.env.${process.env.APP_ENV ?? "staging"}` });'
PATH_VARIABLE = 'config({ path: process.env.ENV_FILE || ".env" });'


@pytest.mark.parametrize(
    ("script_name", "command", "expected"),
    [
        ("preversion", "pnpm version minor", "approval_required"),
        ("postversion", "yarn version --patch", "approval_required"),
        ("postversion", "npm version", "allow"),
        ("postversion", "npm version patch --ignore-scripts", "allow"),
        ("prepublishOnly", "npm publish --access public", "approval_required"),
        ("postpublish", "pnpm publish", "approval_required"),
        ("postpublish", "npm publish --help", "allow"),
        ("postpublish", "npm pack", "allow"),
        ("prepack", "npm pack", "approval_required"),
        ("postinstall", "yarn", "approval_required"),
    ],
)
def test_lifecycle_script_is_interpreted(checkout, script_name, command, expected):
    checkout.write_files({"package.json": json.dumps({"scripts": {script_name: "vercel --prod"}})})
    assert checkout.get_label(command) == expected


@pytest.mark.parametrize(
    ("loader", "command", "expected"),
    [
        (IMPORT_DOTENV, f"DOTENV_CONFIG_PATH=.env.staging {MIGRATE}", "allow"),
        (IMPORT_DOTENV, f"DOTENV_CONFIG_PATH=$ENV_FILE {MIGRATE}", "approval_required"),
        ("", f"DOTENV_CONFIG_PATH=.env.production {MIGRATE}", "allow"),
        ("", "DOTENV_CONFIG_PATH=.env.production npx drizzle-kit push", "approval_required"),
        (
            "",
            "DOTENV_CONFIG_PATH=.env.production node -r dotenv/config node_modules/.bin/prisma db push",
            "approval_required",
        ),
        (PATH_TEMPLATE, f"APP_ENV=production {MIGRATE}", "approval_required"),
        (PATH_TEMPLATE, MIGRATE, "allow"),
        ("config({ path: `.env.${stage}` });", MIGRATE, "approval_required"),
        (PATH_VARIABLE, f"ENV_FILE=.env.production {MIGRATE}", "approval_required"),
        (PATH_VARIABLE, MIGRATE, "allow"),
        ('config({ path: ".env.production" });', f"DATABASE_URL={STAGING_URL} {MIGRATE}", "allow"),
        (
            'config({ path: ".env.production", override: true });',
            f"DATABASE_URL={STAGING_URL} {MIGRATE}",
            "approval_required",
        ),
        ('import "dotenv-flow/config";', f"NODE_ENV=production {MIGRATE}", "approval_required"),
        ('import "dotenv-flow/config";', MIGRATE, "allow"),
        ("loadEnvConfig(process.cwd());", MIGRATE, "approval_required"),
        ("loadEnvConfig(process.cwd(), true);", MIGRATE, "allow"),
    ],
)
def test_config_selects_env_file(checkout, loader, command, expected):
    config = loader + "\nexport default { datasource: { url: process.env.DATABASE_URL } };"
    checkout.write_files({"prisma.config.ts": config})
    assert checkout.get_label(command) == expected
