"""Start, tool list, queries and memory, beside Supabase's own server and the baseline."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from benchmarks.measurement import print_amount, print_ratio, select_size, time_interleaved
from benchmarks.queries import query_offlocal, query_reference, start_peer
from benchmarks.sample_project import BENCHMARKS_DIRECTORY, SampleProject, open_sample_project, run_rows_api
from benchmarks.stdio_client import StdioClient
from offlocal.settings import find_executable


def run(rounds: int) -> None:
    with open_sample_project() as sample, run_rows_api() as api:
        variables = {**sample.variables, "OFFLOCAL_SUPABASE_API_URL": api}
        starters = {
            "peer": partial(start_peer, api, variables),
            "baseline": partial(
                StdioClient, [sys.executable, str(BENCHMARKS_DIRECTORY / "baseline_server.py")], variables
            ),
            "offlocal": partial(sample.connect, OFFLOCAL_SUPABASE_API_URL=api),
        }
        _measure_start(starters, rounds)
        with starters["peer"]() as peer, starters["baseline"]() as baseline, starters["offlocal"]() as ours:
            _measure_tool_list(sample, peer, ours)
            _measure_idle_memory(sample, peer, ours)
            _measure_memory(peer, ours)
            _measure_queries(peer, baseline, ours, rounds)


def _measure_start(starters: dict[str, Callable[[], StdioClient]], rounds: int) -> None:
    started: list[StdioClient] = []

    def start(starter: Callable[[], StdioClient]) -> None:
        started.append(starter())
        started[-1].send_request("tools/list")
        started[-1].kill()  # Its warm-up would slow the next start.

    candidates: dict[str, Callable[[], object]] = {
        name: partial(start, item) for name, item in starters.items()
    }
    candidates["help"] = partial(subprocess.check_output, [*find_executable("offlocal"), "--help"])
    times = time_interleaved(candidates, rounds)
    for client in started:
        client.__exit__()
    print_ratio("Start to tool list", times["offlocal"], times["baseline"], "the baseline", 1.0)
    print_ratio("Start to tool list", times["offlocal"], times["peer"], "the peer")
    print_ratio("`offlocal --help`", times["help"], times["baseline"], "the baseline's start", 0.3)


def _measure_tool_list(sample: SampleProject, peer: StdioClient, ours: StdioClient) -> None:
    print_amount("Tool list", [ours.measure_tool_list_bytes()], "B", 18_000)
    print_amount("Tool list of the peer", [peer.measure_tool_list_bytes()], "B")
    with sample.connect(OFFLOCAL_TOOLS="minimal") as minimal:
        print_amount("Tool list, `minimal`", [minimal.measure_tool_list_bytes()], "B", 4000)


def _measure_queries(peer: StdioClient, baseline: StdioClient, ours: StdioClient, rounds: int) -> None:
    for rows, repeats, target in ((20, 200, 1.5), (50_000, 3, 0.4)):
        candidates = {
            "peer": partial(query_reference, peer, rows),
            "baseline": partial(query_reference, baseline, rows),
            "offlocal": partial(query_offlocal, ours, rows),
        }
        times = time_interleaved(candidates, rounds, repeats)
        label = f"Query of {rows:,} rows"
        print_ratio(label, times["offlocal"], times["peer"], "the peer", target)
        print_ratio(label, times["offlocal"], times["baseline"], "the baseline")
    print_ratio(
        "Reply to 50,000 rows",
        [len(query_offlocal(ours, 50_000))],
        [len(query_reference(peer, 50_000))],
        "the peer",
        unit="B",
    )


def _measure_idle_memory(sample: SampleProject, peer: StdioClient, ours: StdioClient) -> None:
    with sample.connect(OFFLOCAL_HOME=str(sample.checkout.parent / "absent")) as without_store:
        without_store.send_request("tools/list")
        time.sleep(3)  # The warm-up ends in this time.
        for label, client in (("Memory, idle with no store", without_store), ("Memory, idle", ours)):
            sizes = [client.measure_memory_megabytes()], [peer.measure_memory_megabytes()]
            print_ratio(label, *sizes, "the peer", 0.7, "MB")


def _measure_memory(peer: StdioClient, ours: StdioClient) -> None:
    staging = {"environment": "staging"}
    mix = [
        partial(query_offlocal, ours, 20),
        partial(query_offlocal, ours, 500),
        partial(ours.call, "query_supabase", **staging, sql="INSERT INTO customers (plan) VALUES ('pro')"),
        *(partial(ours.call, tool, **staging) for tool in ("get_vercel_logs", "get_railway_deployments")),
        *(
            partial(ours.call, tool, **staging)
            for tool in ("get_github_repo_context", "list_stripe_products")
        ),
        partial(ours.call, "list_audit_log"),
    ]
    call_count, after = select_size(1000, quick=500), []
    for _ in range(2):
        for index, call in enumerate(islice(cycle(mix), call_count)):
            call()
            query_reference(peer, 500 if index % len(mix) == 1 else 20)
        after.append((ours.measure_memory_megabytes(), peer.measure_memory_megabytes()))
    print_ratio(
        f"Memory after {call_count:,} mixed calls", [after[0][0]], [after[0][1]], "the peer", 0.7, "MB"
    )
    print_ratio(
        f"Memory after {call_count * 2:,}",
        [after[1][0]],
        [after[0][0]],
        f"that after {call_count:,}",
        1.05,
        "MB",
    )
