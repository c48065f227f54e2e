"""Every action of the five providers replays from its cassette, with the network blocked."""

import socket
from pathlib import Path

import pytest

import offlocal_github
import offlocal_railway
import offlocal_stripe
import offlocal_supabase
import offlocal_vercel
from offlocal.testing import Cassettes
from offlocal.testing.cassettes import build_sandbox, list_credentials

CASSETTES = Path(__file__).parents[1] / "cassettes"


class OfflineCassettes(Cassettes):
    @property
    def folder(self):
        return CASSETTES / self.provider.spec.name

    @pytest.fixture(autouse=True)
    def no_network(self, monkeypatch):
        def refuse(*_, **__):
            pytest.fail("a replay opened a network connection")

        # Not `connect`: on Windows the event loop itself connects to loopback.
        monkeypatch.setattr(socket, "getaddrinfo", refuse)
        monkeypatch.setattr("anyio.connect_tcp", refuse)

    def test_no_cassette_holds_a_credential(self):
        secrets = list_credentials(self.provider, build_sandbox(self.provider).credentials)
        text = "".join(path.read_text(encoding="utf-8") for path in self.folder.iterdir())
        assert secrets
        assert not [secret for secret in secrets if secret in text]
        assert not [
            name for name in ("authorization:", "cookie:", "idempotency-key:") if name in text.lower()
        ]


class TestGitHub(OfflineCassettes):
    provider = offlocal_github.provider


class TestRailway(OfflineCassettes):
    provider = offlocal_railway.provider


class TestStripe(OfflineCassettes):
    provider = offlocal_stripe.provider


class TestSupabase(OfflineCassettes):
    provider = offlocal_supabase.provider


class TestVercel(OfflineCassettes):
    provider = offlocal_vercel.provider
