"""How many provider requests each action waits for, one after another."""

import asyncio
import time
from collections import defaultdict
from dataclasses import replace

from starlette.types import ASGIApp, Receive, Scope, Send

from benchmarks.measurement import print_figure
from benchmarks.sample_project import open_sample_project
from benchmarks.tour import allow_every_action, run_tour
from offlocal.cli.demo.fake_providers import FakeProviders

# Long enough that concurrent requests always overlap.
_LATENCY_SECONDS = 0.1
_MIN_NAMED_COUNT = 4

type Interval = tuple[float, float, str]
"""A request's start time, end time, and method with path."""


def find_sequential_requests(intervals: list[Interval]) -> list[str]:
    """The longest chain of requests in which each starts after the previous one has ended."""
    chain, previous_end = [], 0.0
    for start, end, request in sorted(intervals, key=lambda interval: interval[1]):
        if start >= previous_end:
            chain.append(request)
            previous_end = end
    return chain


def trace_actions() -> dict[str, list[str]]:
    """Each action's longest chain of requests in the tours."""
    intervals: list[Interval] = []

    def record_requests(app: ASGIApp) -> ASGIApp:
        async def delay_and_record(scope: Scope, receive: Receive, send: Send) -> None:
            start = time.monotonic()
            await asyncio.sleep(_LATENCY_SECONDS)
            intervals.append((start, time.monotonic(), f"{scope['method']} {scope['path']}"))
            await app(scope, receive, send)

        return delay_and_record

    def prepare(fake_providers: FakeProviders) -> None:
        for name, part in fake_providers.parts.items():
            fake_providers.parts[name] = replace(part, app=record_requests(part.app))

    chains: dict[str, list[str]] = {}
    with open_sample_project(prepare=prepare) as sample, sample.connect() as client:
        allow_every_action(sample)
        client.call("diagnose_environment", environment="staging")  # Loads what is loaded on first use.
        intervals.clear()
        for action, _ in run_tour(sample, client.call):
            chains[action] = max(chains.get(action, []), find_sequential_requests(intervals), key=len)
            intervals.clear()
    return chains


def run(_rounds: int) -> None:
    actions_by_count = defaultdict(list)
    for action, chain in sorted(trace_actions().items()):
        actions_by_count[len(chain)].append(f"`{action}`")
    for count, actions in sorted(actions_by_count.items()):
        result = ", ".join(actions) if count >= _MIN_NAMED_COUNT else f"{len(actions)} actions"
        print_figure(f"{count} round {'trip' if count == 1 else 'trips'}", result)
