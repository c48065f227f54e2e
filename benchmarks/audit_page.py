"""The console's Audit page over a large audit log."""

from functools import partial

import httpx

from benchmarks.audit_data import fill_audit_log
from benchmarks.measurement import print_amount, time_interleaved
from benchmarks.sample_project import open_sample_project

_FILTERS = {
    "no filter": "",
    "24 hours": "period=24h",
    "project and result": "project=acme-crm&result=error",
    "a search with no match": "q=absent",
}


def run(rounds: int) -> None:
    with open_sample_project() as sample, sample.open_console() as client:
        print_amount("Size of the audit log", [fill_audit_log(sample.admin)], "entries")
        pages = {
            f"{part}, {name}": partial(_fetch, client, "GET", f"{path}?{query}")
            for part, path in (("List", "/audit"), ("Chart", "/audit/timeline"))
            for name, query in _FILTERS.items()
        }
        full_scans = {
            "Verify the chain": partial(_fetch, client, "POST", "/audit/verify"),
            "Export as CSV": partial(_fetch, client, "GET", "/audit/export.csv"),
        }
        for label, times in (time_interleaved(pages, rounds) | time_interleaved(full_scans, 1)).items():
            print_amount(label, times, "ms")


def _fetch(client: httpx.Client, method: str, path: str) -> None:
    with client.stream(method, path, timeout=600) as response:
        for _ in response.raise_for_status().iter_raw():
            pass
