"""Finding a credential, and explaining a missing one."""

import pytest

from tests.support import box_provider
from tests.support.calls import PRODUCTION, STAGING


@pytest.mark.parametrize(("token", "cause"), [("", "BOX_TOKEN is not set"), ("a\nb", "no token has")])
def test_a_missing_or_malformed_token_is_named(build_server, token, cause):
    server = build_server(BOX_TOKEN=token)
    assert (cause in server.call("read_box", **STAGING)["error"], server.exchanges) == (True, [])


def test_an_account_uses_its_own_credential_and_no_other(server):
    server.map("box", "staging", {"id": "box_stage"}, account="Client_A")
    server.data("read_box", **STAGING)
    assert server.exchanges.pop()[0].headers["authorization"] == f"Bearer {box_provider.CLIENT_TOKEN}"
    server.map("box", "staging", {"id": "box_stage"}, account="client-b")
    assert "BOX_TOKEN__CLIENT_B is not set" in server.call("read_box", **STAGING)["error"]
    assert not server.exchanges


@pytest.mark.parametrize(
    "placeholder",
    [
        "${BOX_TOKEN}",
        " ${env:BOX_TOKEN} ",
        "$BOX_TOKEN",
        "%BOX_TOKEN%",
        "{env:BOX_TOKEN}",
        "${BOX_TOKEN:-}",
        "${input:box-token}",
    ],
)
def test_an_unexpanded_placeholder_is_named_and_never_sent(build_server, placeholder):
    server = build_server(BOX_TOKEN=placeholder)
    for tool in ("read_box", "write_box"):
        assert f"unexpanded placeholder {placeholder.strip()}" in server.call(tool, **PRODUCTION)["error"]
    assert not server.exchanges


def test_the_keyring_is_used_instead_of_a_placeholder(build_server):
    server = build_server(BOX_TOKEN="${BOX_TOKEN}")
    server.app.credentials.keyring.set("BOX_TOKEN", box_provider.TOKEN)
    server.data("read_box", **STAGING)
    assert server.exchanges[0][0].headers["authorization"] == f"Bearer {box_provider.TOKEN}"
