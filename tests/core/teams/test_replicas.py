import psycopg
import pytest

from benchmarks.replicas import kill_replica_during_writes, start_team
from offlocal.teams import tokens
from tests.core.server.http.server_process import LEGACY, Client


@pytest.fixture(scope="module")
def team(postgres):
    with start_team(postgres.create_database(), replicas=3, clients=12) as team:
        yield team


def test_a_revocation_holds_on_every_replica(team):
    _, secret = tokens.create_token(team.api.person, "leaving")
    assert [Client(replica.url, secret).get_status() for replica in team.replicas[1:]] == [200, 200]
    tokens.revoke_token(team.api.person, "leaving")
    assert [Client(replica.url, secret).get_status() for replica in team.replicas[1:]] == [401, 401]


def test_a_legacy_client_needs_no_sticky_session(team):
    assert Client(team.replicas[1].url, team.secrets[0], LEGACY).get_status() == 200


def test_a_team_has_no_generated_token(team):
    assert "offlocal token create" in team.replicas[1].read_log()
    assert not team.api.person.app.settings.home.exists()


def test_a_replica_is_unhealthy_while_its_database_is_down(team, postgres):
    name = team.api.variables["OFFLOCAL_DATABASE_URL"].rpartition("/")[2]
    client = Client(team.replicas[1].url, team.secrets[0])

    def get_statuses():
        health = client.request("GET", path="/health")
        assert name.encode() not in health.read()
        return health.status, client.get_status()

    with psycopg.connect(postgres.url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 20000) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        statuses_during_outage = get_statuses()
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert (statuses_during_outage, get_statuses()) == ((503, 503), (200, 200))
    assert postgres.password not in team.replicas[1].read_log()


def test_each_approval_runs_at_most_once_though_a_replica_is_killed(team):
    counts = kill_replica_during_writes(team, rounds=3)
    assert (counts["approvals"], counts["calls that failed"]) == (37, 0)
    assert counts["calls without a reply"] > 0
    assert counts["writes recorded as unknown"] > 0
