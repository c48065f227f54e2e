"""Time candidates in alternation, and print ratios with their spread."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

type Samples = Sequence[float]


class Figure(NamedTuple):
    label: str
    result: str
    target: str


is_quick = False
figures: list[Figure] = []
"""What the current part has printed."""


def select_size(full: int, *, quick: int) -> int:
    return quick if is_quick else full


def time_call[T](function: Callable[[], T]) -> tuple[float, T]:
    """The milliseconds that `function` took, and its result."""
    started_at = time.perf_counter()
    result = function()
    return (time.perf_counter() - started_at) * 1000, result


def time_interleaved(
    candidates: Mapping[str, Callable[[], object]], rounds: int, repeats: int = 1
) -> dict[str, list[float]]:
    """Milliseconds for each round: the median of `repeats` runs, after one run to warm up."""
    samples: dict[str, list[float]] = {name: [] for name in candidates}
    for run in candidates.values():
        run()
    for _ in range(rounds):
        for name, run in candidates.items():
            samples[name].append(median(time_call(run)[0] for _ in range(repeats)))
    return samples


def print_ratio(
    label: str,
    ours: Samples,
    reference: Samples,
    reference_label: str,
    max_value: float | None = None,
    unit: str = "ms",
) -> None:
    ratios = sorted(a / b for a, b in zip(ours, reference, strict=True))
    spread = f" ({_format_ratio(ratios[0])} to {_format_ratio(ratios[-1])})" if len(ratios) > 1 else ""
    figure = f"{_format_ratio(median(ratios))}x {reference_label}{spread}; "
    digits = 0 if unit == "B" else 1
    figure += f"{median(ours):,.{digits}f} against {median(reference):,.{digits}f} {unit}"
    print_figure(label, figure, format_target(median(ratios), max_value, "x"))


def print_amount(label: str, values: Samples, unit: str, max_value: float | None = None) -> None:
    spread = f" ({min(values):,.0f} to {max(values):,.0f})" if len(values) > 1 else ""
    target = format_target(median(values), max_value, f" {unit}")
    print_figure(label, f"{median(values):,.0f} {unit}{spread}", target)


def print_figure(label: str, result: str, target: str = "") -> None:
    figures.append(Figure(label, result, target))
    print(f"{label:<44} {result}{f'  [{target}]' if target else ''}", flush=True)


def format_target(value: float, limit: float | None, unit: str, *, is_minimum: bool = False) -> str:
    if limit is None:
        return ""
    is_met = value >= limit if is_minimum else value <= limit
    return f"{'at least' if is_minimum else 'at most'} {limit:,g}{unit}{'' if is_met else ', **missed**'}"


def _format_ratio(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio >= 0.01 else f"{ratio:.4f}"
