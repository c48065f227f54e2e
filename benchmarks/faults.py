"""The fault harness: python benchmarks/faults.py [--seed N] [--scale N]

It exits with status 1 on any violation. The checks are in tests/faults, whose tests are the short form.
"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.faults import arguments, canaries, clients, providers
from tests.faults.concurrency import run_concurrent_workers
from tests.faults.invariants import check_invariants, count_events
from tests.support.calls import load_remote_providers

PROCESS_COUNT, CALL_COUNT, KILL_COUNT = 8, 2000, 100
HANGING_CALL_COUNT = 200
TIMEOUT_SECONDS = 2
"""OFFLOCAL_TIMEOUT_SECONDS for the providers that never finish a response."""


def create_directory(root: Path) -> Path:
    return Path(mkdtemp(dir=root))


def check_killed_processes(root: Path, seed: int, scale: int) -> bool:
    print(f"{PROCESS_COUNT} processes on one store, {KILL_COUNT * scale} kills, seed {seed}")
    stopped_run, resumed_run = run_concurrent_workers(
        create_directory(root),
        process_count=PROCESS_COUNT,
        call_count=CALL_COUNT * scale,
        kill_count=KILL_COUNT * scale,
        seed=seed,
    )
    resumed_count = {"change sets resumed at the end": len(stopped_run.list_interrupted_change_sets())}
    violation_counts = check_invariants(stopped_run, resumed_run)
    for name, count in (count_events(resumed_run) | resumed_count | violation_counts).items():
        print(f"  {name:40}{count:7}")
    return not any(violation_counts.values())


def assert_provider_faults_are_handled(root: Path) -> None:
    print("A provider that misbehaves: the longest call, and the peak of memory")
    for fault in providers.FAULTS:
        seconds, peak = providers.assert_fault_is_handled(create_directory(root), fault, TIMEOUT_SECONDS)
        print(f"  {fault:24}{seconds:7.2f} s{peak:7.1f} MiB")
    seconds = providers.assert_hanging_calls_block_no_other(create_directory(root), HANGING_CALL_COUNT)
    print(f"A call beside {HANGING_CALL_COUNT} that hang: {seconds:.3f} s")


def assert_client_faults_are_handled(root: Path) -> None:
    for label, cancel_task in (("that the client cancels", False), ("whose task is cancelled", True)):
        result = providers.assert_cancelled_write_is_recorded(create_directory(root), cancel_task=cancel_task)
        print(f"A write {label}: made once, recorded as {result}")
    results = clients.assert_writes_survive_disconnect(create_directory(root))
    print(f"Writes whose client cancels, then disconnects: recorded as {results}")
    print("Arguments past a limit: the time to the refusal, and the peak of memory")
    with providers.run_scenario(create_directory(root), "staging") as (server, _, _):
        for case in arguments.OVERSIZED_CASES:
            seconds, peak = arguments.assert_rejected_within_memory_limit(server, case)
            print(f"  {case:24}{seconds:7.2f} s{peak:7.1f} MiB")


def check_canaries(root: Path) -> bool:
    print(f"Canaries: each provider with {len(canaries.FAILURES)} kinds of failure, the hook and an upstream")
    results = {}
    for name, provider in load_remote_providers().items():
        call_count, leaks = canaries.find_provider_leaks(create_directory(root), provider, canaries.FAILURES)
        results[name] = call_count, leaks + canaries.find_cassette_leaks(create_directory(root), provider)
    results["shell hook"] = canaries.find_hook_leaks(create_directory(root))
    results["upstream"] = canaries.find_upstream_leaks(create_directory(root))
    for name, (call_count, leaks) in results.items():
        print(f"  {name:12}{call_count:6} calls, found in: {', '.join(leaks) or 'nothing'}")
    return not any(leaks for _, leaks in results.values())


def main() -> int:
    parser = argparse.ArgumentParser(description="Run the fault harness.")
    parser.add_argument("--seed", type=int, default=1, help="selects the workers' calls and the kills")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the number of calls and of kills")
    options = parser.parse_args()
    if options.scale < 1:
        parser.error(f"--scale must be at least 1, got {options.scale}")
    started_at = time.monotonic()
    with TemporaryDirectory() as directory:
        root = Path(directory)
        is_consistent = check_killed_processes(root, options.seed, options.scale)
        assert_provider_faults_are_handled(root)
        assert_client_faults_are_handled(root)
        is_leak_free = check_canaries(root)
    print(f"Duration: {time.monotonic() - started_at:.0f} s")
    return 0 if is_consistent and is_leak_free else 1


if __name__ == "__main__":
    sys.exit(main())
