"""Replicas on one PostgreSQL: their speed, and what holds when one is killed.

Everything runs on this machine: PostgreSQL, the replicas, the clients and a fake provider.
"""

import http.client
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import psycopg

from benchmarks.measurement import format_target, print_amount, print_figure, select_size
from benchmarks.sample_project import run_helper_server
from offlocal.approvals.service import ApprovalService
from offlocal.auth.tokens import build_principal
from offlocal.context import RequestContext
from offlocal.models.audit import AuditFilter
from offlocal.teams import tokens
from tests.core.server.http.database_api import DatabaseApi, run_database_api
from tests.core.server.http.server_process import Client, ServerProcess, run_http_server
from tests.support.audit import append_entry, build_entry
from tests.support.postgres import Postgres, running_postgres
from tests.support.waiting import wait_until

_CLIENT_COUNT, _DATABASE_ROUND_TRIP_SECONDS = 200, 0.02
_READ = "select id, name from customers limit 20"
_NO_REPLY = (OSError, http.client.HTTPException)


@dataclass
class Team:
    api: DatabaseApi
    replicas: list[ServerProcess]
    secrets: list[str]

    def query(self, client: Client, environment: str, sql: str) -> dict[str, Any]:
        return client.call("query_supabase", environment=environment, sql=sql)

    def query_once(self, replica: int, secret: str, environment: str, sql: str) -> dict[str, Any]:
        with closing(Client(self.replicas[replica % len(self.replicas)].url, secret)) as client:
            try:
                reply = self.query(client, environment, sql)
            except _NO_REPLY:
                return {"status": "no reply"}
        if reply["status"] in ("error", "unknown"):
            print(f"A call failed: {reply}")
        return reply


@contextmanager
def start_team(database_url: str, *, replicas: int, clients: int, **replica_variables: str) -> Iterator[Team]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory())) / "home"
        api = stack.enter_context(run_database_api(home, OFFLOCAL_DATABASE_URL=database_url))
        variables = api.variables | replica_variables
        started = [stack.enter_context(run_http_server(home, **variables)) for _ in range(replicas)]
        team = Team(api, started, [tokens.create_token(api.person, f"agent-{n}")[1] for n in range(clients)])
        for replica in range(replicas):
            assert team.query_once(replica, team.secrets[0], "staging", _READ)["status"] == "ok"
        yield team


def run_in_parallel(clients: int, work: Callable[[int], list[Any]]) -> list[Any]:
    with ThreadPoolExecutor(clients) as threads:
        return [item for items in threads.map(work, range(clients)) for item in items]


def measure_reads(team: Team, replicas: int, seconds: float) -> tuple[float, str]:
    """Guarded, audited 20-row reads, each client sending its next as soon as it has a reply.

    Returns the calls a second, and a description.
    """
    started_at, used = time.perf_counter(), _measure_cpu_seconds(team)

    def read(number: int) -> list[float]:
        durations = []
        with closing(Client(team.replicas[number % replicas].url, team.secrets[number])) as client:
            while (start := time.perf_counter()) < started_at + seconds:
                reply = team.query(client, "staging", _READ)
                assert reply["status"] == "ok", reply
                durations.append(time.perf_counter() - start)
        return durations

    durations = run_in_parallel(len(team.secrets), read)
    percentiles = quantiles(durations, n=100)
    rate = len(durations) / (time.perf_counter() - started_at)
    return rate, (
        f"{rate:.0f} calls/s, median {percentiles[49]:.2f} s, "
        f"p99 {percentiles[98]:.2f} s, "
        f"{(_measure_cpu_seconds(team) - used) / len(durations) * 1e3:.1f} ms of CPU a call"
    )


def _measure_cpu_seconds(team: Team) -> float:
    return sum(sum(psutil.Process(replica.process.pid).cpu_times()[:2]) for replica in team.replicas)


def kill_replica_during_writes(team: Team, rounds: int) -> Counter[str]:
    """Each client asks on one replica and, once approved, repeats its write on all of them at once.

    A third of the way in, the first replica is killed while a write of its own is at the provider.
    """
    api, clients = team.api, len(team.secrets)
    approver_token, _ = tokens.create_token(api.person, "lead", "approver")
    approver = RequestContext(api.person.app, build_principal(approver_token, "cli"))
    approved: dict[str, str] = {}

    def ask_and_approve(replica: int, secret: str, sql: str) -> list[tuple[str, str]]:
        replies = []
        for next_replica in count(replica):
            reply = team.query_once(next_replica, secret, "production", sql)
            replies.append((sql, reply["status"]))
            if reply["status"] != "no reply" or len(replies) > len(team.replicas):
                break
        approved[sql] = ApprovalService(approver).approve(reply["approval_id"]).id
        return replies

    def write(number: int) -> list[tuple[str, str]]:
        secret, replies = team.secrets[number], []
        for iteration in range(rounds):
            sql = f"insert into orders values ({number}, {iteration})"
            replies += ask_and_approve(number + iteration, secret, sql)
            replies += run_in_parallel(
                len(team.replicas),
                lambda replica, sql=sql: [
                    (sql, team.query_once(replica, secret, "production", sql)["status"])
                ],
            )
        return replies

    interrupted_sql, secret = "insert into slow values (1)", team.secrets[0]
    replies = ask_and_approve(1, secret, interrupted_sql)
    api.paused.set()
    with ThreadPoolExecutor() as threads:
        running = threads.submit(run_in_parallel, clients, write)
        wait_until(
            lambda: (
                running.done() or sum(sql in api.received for sql in list(approved)) > clients * rounds / 3
            )
        )
        interrupted_call = threads.submit(team.query_once, 0, secret, "production", interrupted_sql)
        wait_until(lambda: api.received[interrupted_sql])
        team.replicas[0].process.kill()
        api.paused.clear()
        replies += running.result()
    assert interrupted_call.result()["status"] == "no reply"
    assert team.query_once(1, secret, "production", interrupted_sql)["status"] == "approval_required"
    return _assert_invariants(api, approved, replies)


def _assert_invariants(
    api: DatabaseApi, approved: dict[str, str], replies: list[tuple[str, str]]
) -> Counter[str]:
    audit_log = api.person.store.audit
    verified = audit_log.verify_chain()
    assert verified.problem is None, verified.problem
    entries = audit_log.list_entries(AuditFilter(environment="production", provider="supabase"), 10**9)
    attempts = [entry for entry in entries if entry.tool == "query_supabase"]
    runs = [entry for entry in attempts if entry.approved_by == "lead"]
    results = {entry.approval_id: entry.result for entry in runs}
    assert len(results) == len(runs), "an approval was used twice"
    succeeded = Counter(sql for sql, status in replies if status == "ok")
    for sql, approval in approved.items():
        assert succeeded[sql] <= api.received[sql] <= 1, f"ran twice: {sql}"
        expected_results = ["success", "unknown"] if api.received[sql] else ["error", "unknown"]
        assert results[approval] in (["success"] if succeeded[sql] else expected_results), (
            f"wrongly recorded: {sql}"
        )
    status_counts = Counter(status for _, status in replies)
    refusals = sum(entry.result == "not_executed" for entry in attempts)
    assert refusals > status_counts["approval_required"], "a refusal is not on record"
    return Counter(
        {
            "calls": len(replies),
            "calls without a reply": status_counts["no reply"],
            "calls that failed": status_counts["error"] + status_counts["unknown"],
            "approvals": len(approved),
            "writes at the provider": sum(api.received[sql] for sql in approved),
            "writes recorded as unknown": list(results.values()).count("unknown"),
            "entries in the verified chain": verified.entries,
        }
    )


def measure_appends_per_second(team: Team, appends: int = 2000) -> float:
    """Appends to the chain take turns, so this is the most that any number of replicas can reach."""
    admin, started_at = team.api.person, time.perf_counter()
    for _ in range(appends):
        append_entry(admin.store, build_entry(admin, "benchmark", "A read", "success"), durable=False)
    return appends / (time.perf_counter() - started_at)


def run(_rounds: int) -> None:
    with running_postgres() as postgres:
        with psycopg.connect(postgres.url, autocommit=True) as admin:
            admin.execute("ALTER SYSTEM SET fsync = on")
            admin.execute("SELECT pg_reload_conf()")
        seconds = select_size(15, quick=4)
        with start_team(postgres.create_database(), replicas=3, clients=_CLIENT_COUNT) as team:
            rates = {}
            for replicas in (1, 2, 3):
                rates[replicas], description = measure_reads(team, replicas, seconds)
                print_figure(f"Reads on {replicas} of 3 replicas", description)
            for name, number in kill_replica_during_writes(team, select_size(3, quick=1)).items():
                print_figure(f"A replica is killed: {name}", f"{number:,}")
            print_amount("Audit appends from one process", [measure_appends_per_second(team)], "a second")
        ratio = _measure_reads_with_delay(postgres, seconds) / rates[1]
        target = format_target(ratio, 0.5, "x", is_minimum=True)
        print_figure(
            "Reads on 1 replica, PostgreSQL 20 ms away", f"{ratio:.2f}x the rate with no delay", target
        )


def _measure_reads_with_delay(postgres: Postgres, seconds: float) -> float:
    database_url = postgres.create_database()
    with (
        run_helper_server("delay_relay.py", postgres.port, _DATABASE_ROUND_TRIP_SECONDS) as port,
        start_team(
            database_url,
            replicas=1,
            clients=_CLIENT_COUNT,
            OFFLOCAL_DATABASE_URL=database_url.replace(f":{postgres.port}/", f":{port}/"),
        ) as team,
    ):
        return measure_reads(team, 1, seconds)[0]
