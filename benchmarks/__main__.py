"""python -m benchmarks [--quick] [--write] [--rounds N] [PART]..."""

import argparse
import os
import sys
import time
import traceback
from importlib import import_module

from benchmarks import measurement
from benchmarks.page import PAGE_PATH, write_figures

PARTS = (
    "network",
    "peer",
    "round_trips",
    "diagnosis",
    "stalls",
    "scale",
    "notes",
    "interfaces",
    "hook",
    "gateway",
    "repo",
    "runtime",
    "audit_page",
    "replicas",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--quick", action="store_true", help="use smaller inputs and fewer rounds")
    parser.add_argument("--write", action="store_true", help=f"replace the figures in {PAGE_PATH.name}")
    parser.add_argument("--rounds", type=int, help="default: 7, or 5 with --quick")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    measurement.is_quick = options.quick
    rounds = options.rounds or measurement.select_size(7, quick=5)
    conditions = (
        f"{'Quick' if options.quick else 'Full'} size, on {sys.platform} with {os.cpu_count()} cores."
    )
    print(conditions)
    failed_parts = []
    for part in options.parts or PARTS:
        print(f"\n{part}")
        measurement.figures.clear()
        started_at = time.monotonic()
        try:
            import_module(f"benchmarks.{part}").run(rounds)
            if options.write:
                write_figures(part, measurement.figures, conditions)
        except Exception:
            traceback.print_exc()
            failed_parts.append(part)
        print(f"({time.monotonic() - started_at:.0f} s)")
    if failed_parts:
        sys.exit(f"These parts failed, and their figures were not written: {', '.join(failed_parts)}")


main()
