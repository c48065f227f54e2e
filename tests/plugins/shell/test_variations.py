"""The commands of variations.txt, in a checkout with scripts, workspaces and SQL files."""

import json
from pathlib import Path

import pytest

from tests.plugins.shell.checkout import (
    PRODUCTION_REF,
    PRODUCTION_URL,
    RAILWAY_PRODUCTION,
    RAILWAY_PROJECT,
    STAGING_REF,
    STAGING_URL,
)

SCRIPTS = {
    "build": "next build",
    "deploy": "vercel deploy",
    "ship": "npm run build && npm run deploy -- --prod",
    "prerelease": f"supabase db push --project-ref {PRODUCTION_REF}",
    "release": "echo released",
    "db": "dotenv -e .env.production -- prisma",
    "db:reset": "prisma migrate reset --force",
    "all": "run-s build ship",
    "up": "git push",
    "with-env": "dotenv -e .env.production --",
}
DEPLOY_SCRIPT = """#!/usr/bin/env bash
set -euo pipefail
DIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
source "$DIR/lib.sh"
TARGET="${1:-staging}"
if [[ "$TARGET" == "production" ]]; then
  deploy --prod
else
  deploy
fi
"""
DATABASE_SCRIPT = f"""#!/bin/sh
case "$1" in
  prod) REF={PRODUCTION_REF} ;;
  *) REF={STAGING_REF} ;;
esac
supabase db push --project-ref "$REF"
"""
FILES = {
    "package.json": json.dumps({"scripts": SCRIPTS, "workspaces": ["apps/*"]}),
    "apps/web/package.json": json.dumps({"name": "@acme/web", "scripts": {"publish:web": "vercel --prod"}}),
    "scripts/lib.sh": 'deploy() { vercel deploy "$@"; }\n',
    "scripts/deploy.sh": DEPLOY_SCRIPT,
    "scripts/db": DATABASE_SCRIPT.replace("\n", "\r\n"),
    "scripts/note.sh": "#!/bin/sh\n# vercel --prod\necho 'then run supabase db reset --linked'\n",
    "scripts/seed.py": "print('vercel --prod')\n",
    "Makefile": "FLAGS = --prod\nbuild:\n\tnpm run build\ndeploy: build\n\t@vercel $(FLAGS)\n",
    "cleanup.sql": "\ufeff-- tidy up\r\nDELETE FROM customers WHERE id = 1;\r\n",
    "report.sql": "\ufeff\\timing on\n\\x\nselect count(*) from customers;\n\\d customers\n",
    "outer.sql": "\\i cleanup.sql\n",
    ".env.stripe": "STRIPE_API_KEY=sk_live_example\n",
}
PLACEHOLDERS = {
    "PROD_URL": PRODUCTION_URL,
    "STAGING_URL": STAGING_URL,
    "PROD_REF": PRODUCTION_REF,
    "STAGING_REF": STAGING_REF,
    "RAILWAY_PRJ": RAILWAY_PROJECT,
    "RAILWAY_PROD": RAILWAY_PRODUCTION,
}


def list_cases():
    text = Path(__file__).with_name("variations.txt").read_text(encoding="utf-8")
    for name, value in PLACEHOLDERS.items():
        text = text.replace(name, value)
    sections = [section.split("\n$ ") for section in text.split("\n== ")[1:]]
    return [
        pytest.param(command, label, id=f"{label}-{index}")
        for label, *commands in sections
        for index, command in enumerate(commands)
    ]


@pytest.mark.parametrize(("command", "label"), list_cases())
def test_command_gets_its_label(checkout, command, label):
    checkout.write_files(FILES)
    assert checkout.get_label(command) == label, command
