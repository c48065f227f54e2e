"""Deploy edge functions from the checkout."""

import pytest

from tests.plugins.supabase.helpers import write_file

DIRECTORY = "supabase/functions"


def test_exactly_the_imported_files_are_uploaded_unchanged(server, staging, checkout):
    files = {
        f"{DIRECTORY}/hook/index.ts": b'import { a } from "../_shared/a.ts";\r\n'
        b'await import("@/b.ts");\r\nimport "npm:x";',
        f"{DIRECTORY}/hook/deno.jsonc": b'{"imports": {"@/": "../_lib/", /* comment */ }}',
        f"{DIRECTORY}/_shared/a.ts": "export * from './caf\u00e9.ts';".encode(),
        f"{DIRECTORY}/_shared/caf\u00e9.ts": b"import './a.ts';",
        f"{DIRECTORY}/_lib/b.ts": b"",
        f"{DIRECTORY}/hook/logo.png": b"\x89PNG\r\n\x00\xff",
    }
    for path, content in (
        files | {f"{DIRECTORY}/hook/.env": b"A=1", f"{DIRECTORY}/_shared/unused.ts": b""}
    ).items():
        write_file(checkout, path, content)
    config = '\ufeff[functions.hook]\r\nverify_jwt = false\r\nstatic_files = ["./functions/hook/*.png"]\r\n'
    write_file(checkout, "supabase/config.toml", config)
    assert server.data("deploy_supabase_function", slug="hook")["verify_jwt"] is False
    assert staging.function_files["hook"] == files


def test_the_current_jwt_setting_is_kept(server, staging, checkout):
    staging.functions["send-welcome"]["verify_jwt"] = False
    write_file(checkout, f"{DIRECTORY}/send-welcome/index.ts", "")
    function = server.data("deploy_supabase_function", slug="send-welcome")
    assert (function["version"], function["verify_jwt"]) == (4, False)


def test_an_edit_after_approval_needs_a_new_approval(server, checkout):
    write_file(checkout, f"{DIRECTORY}/hook/index.ts", "Deno.serve(first)")
    arguments = {"environment": "production", "slug": "hook"}
    approval_id = server.call("deploy_supabase_function", **arguments)["approval_id"]
    assert "Deno.serve(first)" in server.preview(approval_id)["source"]
    server.approve(approval_id)
    write_file(checkout, f"{DIRECTORY}/hook/index.ts", "Deno.serve(other)")
    assert server.call("deploy_supabase_function", **arguments)["status"] == "approval_required"
    assert not server.changes


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (f"{DIRECTORY}/other/index.ts", "", "has no file"),
        (f"{DIRECTORY}/hook/index.ts", 'import "../../../../outside.ts"', "outside the checkout"),
        (f"{DIRECTORY}/hook/index.ts", 'import "../../../.env"', "credentials"),
        ("supabase/config.toml", "[functions", "config.toml"),
        ("supabase/config.toml", "[functions.hook]\nverify_jwt = 'no'", "must be a bool"),
    ],
)
def test_unusable_source_is_rejected_before_any_upload(server, checkout, path, content, cause):
    write_file(checkout, ".env", "A=1")
    write_file(checkout, path, content)
    assert cause in str(server.call("deploy_supabase_function", slug="hook"))
    assert not server.changes
