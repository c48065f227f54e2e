"""Long logs, a long audit log and many projects."""

import json
import random
from functools import partial

from benchmarks.audit_data import fill_audit_log
from benchmarks.measurement import print_ratio, time_interleaved
from benchmarks.sample_project import SampleProject, open_sample_project, run_rows_api
from offlocal.plugin import LogLine, LogQuery, Logs, level_of
from offlocal.plugin.sandbox import PROJECT
from offlocal.projects import environments, mappings, projects, rules
from offlocal.redaction import Redactor
from offlocal.responses import format_logs

_MESSAGES = (
    ("info", "GET /api/orders/{0} 200 in {1}ms"),
    ("info", "worker {1} finished job {0:x}"),
    ("debug", "cache hit for key orders:{0}"),
    ("warn", "slow query took {1}ms: SELECT * FROM orders WHERE id = {0}"),
    ("info", "health check passed"),
)


def run(rounds: int) -> None:
    _measure_logs(rounds)
    _measure_audit_log(rounds)
    _measure_many_projects(rounds)


def _build_log_json(count: int) -> str:
    random_source = random.Random(count)

    def build_line(number: int) -> dict[str, str]:
        level, message = random_source.choice(_MESSAGES)
        if random_source.random() < 0.01:
            level, message = "error", "could not connect to postgres://app:{0:x}Zq@db.example.com/app"
        text = message.format(random_source.randrange(10**9), random_source.randrange(900))
        return {
            "timestamp": f"2027-01-01T00:{number // 60 % 60:02}:{number % 60:02}.000Z",
            "severity": level,
            "message": text,
        }

    return json.dumps([build_line(number) for number in range(count)])


def _measure_logs(rounds: int) -> None:
    redactor = Redactor([f"made-up-credential-{number}-0123456789" for number in range(6)])

    def format_lines(lines: list[dict[str, str]]) -> None:
        common = [LogLine(line["timestamp"], level_of(line["severity"]), line["message"]) for line in lines]
        format_logs(Logs(LogQuery(level="info"), common), redactor, 16_000)

    small, large = _build_log_json(10_000), _build_log_json(100_000)
    candidates = {
        "parse": partial(json.loads, large),
        "large": partial(format_lines, json.loads(large)),
        "small": partial(format_lines, json.loads(small)),
    }
    times = time_interleaved(candidates, rounds)
    print_ratio("100,000 log lines", times["large"], times["parse"], "parsing their JSON", 10)
    print_ratio("100,000 log lines", times["large"], times["small"], "10,000 lines")


def _measure_audit_log(rounds: int) -> None:
    with open_sample_project() as empty, open_sample_project() as full, run_rows_api() as api:
        entry_count = fill_audit_log(full.admin)
        with (
            empty.connect(OFFLOCAL_SUPABASE_API_URL=api) as small_store,
            full.connect(OFFLOCAL_SUPABASE_API_URL=api) as large_store,
        ):
            for label, tool, arguments in (
                ("A call", "query_supabase", {"environment": "staging", "sql": "SELECT 1 LIMIT 20"}),
                ("`list_audit_log`", "list_audit_log", {"environment": "staging"}),
            ):
                times = time_interleaved(
                    {
                        name: partial(item.call, tool, **arguments)
                        for name, item in (("few", small_store), ("many", large_store))
                    },
                    rounds,
                    100,
                )
                print_ratio(
                    f"{label}, {entry_count:,} entries", times["many"], times["few"], "a new store", 1.2
                )


def _add_projects_and_rules(sample: SampleProject) -> None:
    with sample.admin.transaction() as admin:
        for number in range(300):
            project, _ = projects.create_project(admin, f"Client {number}")
            project_env, _ = environments.add_environment(admin, project, "staging")
            resource = {"project_ref": f"{number:020}".translate(str.maketrans("0123456789", "abcdefghij"))}
            mappings.map_resource(admin, project_env, "supabase", resource)
            for capability in ("read", "write", "deploy", "delete")[: 4 if number < 100 else 3]:
                rules.add_rule(admin, "allow", {"project": project.slug, "capability": capability})


def _measure_many_projects(rounds: int) -> None:
    with open_sample_project() as small, open_sample_project() as large, run_rows_api() as api_url:
        _add_projects_and_rules(large)
        with (
            small.connect(OFFLOCAL_SUPABASE_API_URL=api_url) as small_client,
            large.connect(OFFLOCAL_SUPABASE_API_URL=api_url) as large_client,
        ):
            for label, tool, arguments, max_ratio in (
                ("A write", "query_supabase", {"sql": "INSERT INTO customers (plan) VALUES ('pro')"}, 1.5),
                ("`get_project_context`", "get_project_context", {}, 2),
            ):
                candidates = {
                    name: partial(client.call, tool, project=PROJECT, environment="staging", **arguments)
                    for name, client in (("small", small_client), ("large", large_client))
                }
                assert json.loads(candidates["large"]())["status"] == "ok"
                times = time_interleaved(candidates, rounds, 10)
                label = f"{label}, 300 projects and 1,000 rules"
                print_ratio(label, times["large"], times["small"], "one project", max_ratio)
