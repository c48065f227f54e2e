"""Write a part's figures between its markers in docs/performance.md."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.measurement import Figure

PAGE_PATH = Path(__file__).parents[1] / "docs" / "performance.md"
_END_MARKER = "<!-- end of figures -->"


def write_figures(part: str, figures: Sequence[Figure], conditions: str) -> None:
    start_marker = f"<!-- figures of {part} -->"
    before, _, remainder = PAGE_PATH.read_text(encoding="utf-8").partition(start_marker)
    if _END_MARKER not in remainder:
        raise ValueError(f"{PAGE_PATH.name} needs the lines {start_marker} and {_END_MARKER}")
    rows = [("Measure", "Result", "Target"), ("---",) * 3, *figures]
    column_count = 3 if any(figure.target for figure in figures) else 2
    table = "\n".join(f"| {' | '.join(row[:column_count])} |" for row in rows)
    after = remainder[remainder.index(_END_MARKER) :]
    text = f"{before}{start_marker}\n{table}\n\n{conditions}\n{after}"
    PAGE_PATH.write_text(text, encoding="utf-8", newline="\n")
