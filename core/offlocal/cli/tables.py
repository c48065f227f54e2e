"""Render a table. A column that does not fit is wrapped between words, so that no id is split."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

import click
from rich.cells import cell_len

_GAP = "  "
_MIN_WRAPPED_WIDTH = 36

type Row = Sequence[str]


def render_table(
    headers: Row, rows: Sequence[Row], colors: Mapping[str, str], max_width: int | None
) -> Iterator[str]:
    """Without `max_width`, as for a pipe, every column is kept and each row is one line.

    With it, empty columns are dropped. The last column wraps in place if it has room, and any other column
    that does not fit is printed under each row.
    """
    widths = {
        index: max(map(cell_len, (header, *cells)))
        for index, (header, *cells) in enumerate(zip(headers, *rows, strict=True))
        if index == 0 or any(cells) or max_width is None
    }
    if max_width:
        widths = _fit_columns(widths, max_width)
    *padded_indexes, last_index = widths
    indent = " " * sum(widths[index] + len(_GAP) for index in padded_indexes)

    def format_cell(text: str, padded_width: int = 0) -> str:
        styled_text = click.style(text, fg=colors[text]) if text in colors else text
        return styled_text + " " * (padded_width - cell_len(text))

    header_cells = (format_cell(headers[index].upper(), width) for index, width in widths.items())
    yield click.style(_GAP.join(header_cells).rstrip(), bold=True)
    for row in rows:
        first_line, *extra_lines = wrap_line(row[last_index], widths[last_index]) or [""]
        cells = [format_cell(row[index], widths[index]) for index in padded_indexes]
        yield _GAP.join([*cells, format_cell(first_line)]).rstrip()
        yield from (indent + line for line in extra_lines)
        for index, cell in enumerate(row):
            if max_width and cell and index not in widths:
                yield from wrap_line(f"{headers[index]}: {cell}", max_width, indent="    ")


def wrap_line(text: str, width: int, indent: str = "") -> list[str]:
    """A command in backticks is never split, so that it can be copied. `text` must contain no NUL."""
    protected_text = re.sub(r"`[^`]*`", lambda match: match[0].replace(" ", "\0"), text)
    lines = textwrap.wrap(
        protected_text,
        width,
        initial_indent=indent,
        subsequent_indent=indent and f"{indent}  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def _fit_columns(natural_widths: Mapping[int, int], max_width: int) -> dict[int, int]:
    widths, last_index = dict(natural_widths), max(natural_widths)
    while (excess := sum(widths.values()) + len(_GAP) * (len(widths) - 1) - max_width) > 0 and len(
        widths
    ) > 1:
        if widths.get(last_index, 0) - excess >= _MIN_WRAPPED_WIDTH:
            widths[last_index] -= excess
        else:
            del widths[max(list(widths)[1:], key=widths.__getitem__)]
    return widths
