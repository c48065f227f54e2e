"""Many processes on one store, killed at random points. The seed fixes the calls, not the timing."""

import multiprocessing
import random
import time
from contextlib import closing
from itertools import count

import offlocal_supabase
from offlocal.registry.loader import inspect_plugin
from tests.faults.invariants import collect_run_record
from tests.faults.loopback import LoopbackApi
from tests.faults.providers import create_server
from tests.faults.upstreams import add_upstream
from tests.faults.workers import CHANGE_SET_TOOL, DATABASE_REFS, count_responses, run_worker, send_call

# What a worker would otherwise import again after each kill.
_PRELOADED_MODULES = [
    "tests.faults.workers",
    "offlocal.store.database",
    "offlocal.change_sets.service",
    "offlocal.sql.classifier",
    "offlocal_gateway.connections.connection",
    "offlocal_shell.decision",
    "offlocal_shell.detection",
    *(f"offlocal_{name}" for name in ("github", "railway", "repo", "runtime", "stripe", "vercel")),
    "offlocal_supabase",
    "stamina",
]


def run_concurrent_workers(directory, *, process_count, call_count, kill_count, seed):
    """Return a `RunRecord` from when the workers stopped, and one after their change sets were resumed."""
    (directory / "responses").touch()
    with LoopbackApi() as api, closing(create_server(directory, api.url, timeout_seconds=60)) as server:
        server.app.add_plugin(inspect_plugin("supabase", offlocal_supabase.provider))
        for environment, project_ref in DATABASE_REFS.items():
            server.map("box", environment, {"id": environment})
            server.map("supabase", environment, {"projectRef": project_ref})
        upstream = add_upstream(server, directory)
        _run_and_kill_workers(directory, api.url, process_count, call_count, kill_count, seed)
        stopped_run = collect_run_record(directory, server, api, upstream)
        for change_set in stopped_run.list_interrupted_change_sets():
            _resume_change_set(server, change_set.title)
        return stopped_run, collect_run_record(directory, server, api, upstream)


def _run_and_kill_workers(directory, url, process_count, call_count, kill_count, seed):
    random_source, seeds = random.Random(seed), count(seed * 10_000)
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(_PRELOADED_MODULES)

    def start_worker():
        worker = context.Process(target=run_worker, args=(directory, url, next(seeds)), daemon=True)
        worker.start()
        return worker

    def wait_for_responses(response_count):
        while count_responses(directory) < response_count:
            assert all(worker.is_alive() for worker in workers)
            time.sleep(0.003)

    workers = [start_worker() for _ in range(process_count)]
    try:
        for response_count in sorted(random_source.sample(range(1, call_count), kill_count)):
            wait_for_responses(response_count)
            time.sleep(random_source.random() / 100)
            workers[worker_index := random_source.randrange(process_count)].kill()
            workers[worker_index].join()
            workers[worker_index] = start_worker()
        wait_for_responses(call_count)
    finally:
        (directory / "stop").touch()
        for worker in workers:
            worker.join()


def _resume_change_set(server, marker):
    # The first approval may be for a plan that the kill has outdated, and a second one for the lost step.
    for _ in range(3):
        reply = send_call(server, CHANGE_SET_TOOL, marker)
        if reply["status"] != "approval_required":
            return
        server.approve(reply["approval_id"])
