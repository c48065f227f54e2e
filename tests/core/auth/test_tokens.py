"""Authenticating a team token."""

from offlocal.auth.tokens import authenticate_token
from offlocal.projects import projects
from offlocal.teams import tokens
from tests.support.stores import dump_tables


def test_a_secret_is_stored_hashed_and_works_until_it_is_revoked(admin):
    projects.create_project(admin, "Acme CRM")
    token, secret = tokens.create_token(admin, "Reviewer@example.com", "approver", ["ACME-CRM"])
    assert (token.name, token.role, token.projects) == ("reviewer@example.com", "approver", {"acme-crm"})
    assert authenticate_token(admin.app.database, f"{secret}\r\n") == token
    assert secret[4:] not in str(dump_tables(admin))
    stored = dump_tables(admin)["tokens"][0].hash
    for wrong in ("", secret[:-1], stored, f"olk_{stored}", "\ud800"):
        assert authenticate_token(admin.app.database, wrong) is None
    tokens.revoke_token(admin, token.name)
    _, replacement = tokens.create_token(admin, token.name)
    assert authenticate_token(admin.app.database, secret) is None
    assert authenticate_token(admin.app.database, replacement).projects is None
