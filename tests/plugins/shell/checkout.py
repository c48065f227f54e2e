"""A checkout of the project `acme`, with staging and production mapped for five providers."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from offlocal_shell.hook import EventHandler
from tests.support.person import PERSON_CLI

STAGING_REF, PRODUCTION_REF = "s" * 20, "p" * 20
RAILWAY_PROJECT = "11111111-1111-4111-8111-111111111111"
RAILWAY_STAGING = "22222222-2222-4222-8222-222222222222"
RAILWAY_PRODUCTION = "33333333-3333-4333-8333-333333333333"
STAGING_URL = f"postgresql://postgres.{STAGING_REF}:example@aws-0-eu-west-1.pooler.supabase.com:6543/postgres"
PRODUCTION_URL = f"postgresql://postgres:example@db.{PRODUCTION_REF}.supabase.co:5432/postgres"
BRANCHES = ("main", "staging", "feature/invoices")
MIGRATION = "CREATE TABLE customers (id bigint PRIMARY KEY, email text);"
APPROVAL_ID = re.compile(r"apr_\w+")


def build_environment(kind, ref, railway_id, mode, branch):
    return {
        "kind": kind,
        "supabase": {"projectRef": ref},
        "vercel": {"projectId": "prj_web", "projectName": "acme-web", "teamId": "team_acme"},
        "railway": {"projectId": RAILWAY_PROJECT, "environmentId": railway_id},
        "stripe": {"mode": mode},
        "github": {"repo": "acme/crm", "branch": branch},
    }


ENVIRONMENTS = {
    "staging": build_environment("staging", STAGING_REF, RAILWAY_STAGING, "test", "staging"),
    "production": build_environment("production", PRODUCTION_REF, RAILWAY_PRODUCTION, "live", "main"),
}
RAILWAY_LINK = {"project": RAILWAY_PROJECT, "environment": RAILWAY_STAGING, "environmentName": "staging"}
DEFAULT_FILES = {
    ".git/HEAD": "ref: refs/heads/feature/invoices\n",
    ".git/config": '[remote "origin"]\n\turl = git@github.com:acme/crm.git\n'
    + "".join(f'[branch "{name}"]\n\tremote = origin\n\tmerge = refs/heads/{name}\n' for name in BRANCHES),
    **{f".git/refs/heads/{name}": "a" * 40 for name in BRANCHES},
    ".vercel/project.json": '{"projectId": "prj_web", "orgId": "team_acme", "projectName": "acme-web"}',
    "supabase/.temp/project-ref": STAGING_REF,
    "supabase/config.toml": 'project_id = "crm"',
    "~/.railway/config.json": json.dumps({"projects": {"{{cwd}}": RAILWAY_LINK}}),
    ".env": "DATABASE_URL=postgresql://postgres:postgres@127.0.0.1:54322/postgres\n",
    ".env.staging": f"DATABASE_URL={STAGING_URL}\n",
    ".env.production": f"DATABASE_URL={PRODUCTION_URL}\n",
    "package.json": json.dumps(
        {"scripts": {"dev": "next dev", "build": "next build", "lint": "eslint .", "test": "vitest run"}}
    ),
    "prisma.config.ts": 'import "dotenv/config";\n'
    "export default { datasource: { url: process.env.DATABASE_URL } };",
    "prisma/schema.prisma": 'datasource db { provider = "postgresql" }',
    "drizzle.config.ts": "export default { dbCredentials: { url: process.env.DATABASE_URL } };",
    "supabase/migrations/20260101000000_init.sql": MIGRATION,
    "prisma/migrations/0001_init/migration.sql": MIGRATION,
    "drizzle/0000_init.sql": MIGRATION,
}


def create_template_home(user_home):
    home = user_home / ".offlocal"
    home.mkdir()
    (home / "config.yaml").write_text(json.dumps({"projects": {"acme": {"environments": ENVIRONMENTS}}}))
    command = [*PERSON_CLI, "init", "--yes", "--home", str(home)]
    subprocess.run(command, check=True, capture_output=True, cwd=user_home)
    return home


class Checkout:
    def __init__(self, user_home, template_home):
        self.user_home, self.directory = user_home, user_home / "crm"
        self.home = Path(shutil.copytree(template_home, user_home / ".offlocal"))
        self.environ = {"HOME": str(user_home), "PATH": "/usr/bin", "OFFLOCAL_HOME": str(self.home)}
        self.write_files(DEFAULT_FILES)

    def write_files(self, files):
        for name, text in files.items():
            path = self.user_home / name[2:] if name.startswith("~/") else self.directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink(missing_ok=True)
            else:
                path.write_text(
                    text.replace("{{cwd}}", self.directory.as_posix()), encoding="utf-8", newline=""
                )

    def build_event(self, command):
        return json.dumps(
            {"cwd": str(self.directory), "tool_name": "Bash", "tool_input": {"command": command}}
        )

    def find_denial_reason(self, command, **variables):
        return EventHandler(
            "claude-code", self.build_event(command), self.environ | variables
        ).find_denial_reason()

    def get_label(self, command, **variables):
        reason = self.find_denial_reason(command, **variables)
        if reason is None:
            return "allow"
        assert "could not be checked" not in reason, reason
        return "approval_required" if APPROVAL_ID.search(reason) else "block"
