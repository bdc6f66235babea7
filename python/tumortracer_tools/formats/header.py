"""Finding a table's header and delimiter, below whatever stands above them."""

import re
from collections.abc import Collection
from itertools import islice, takewhile
from pathlib import Path
from statistics import mode

from tumortracer_tools.errors import InputError

from .columns import key
from .numbers import is_number
from .rows import FENCE, split, used
from .text import NOT_UTF8, ZERO_BYTES, open_text

_HEAD_LINES = 120  # not counting comments
_HEAD_CHARACTERS = 50_000_000
_MAX_COMMENT_LINES = 100_000
_UNMISTAKABLE = 4  # cells that are known names of columns; no title has as many
Header = tuple[int, str, list[str]]  # its index among the lines, its delimiter and its cells


def first_lines(path: Path) -> list[str]:
    lines: list[str] = []
    wanted, room = _HEAD_LINES, _HEAD_CHARACTERS
    with open_text(path, errors="replace") as file:
        for line in islice(file, _MAX_COMMENT_LINES):
            if "\0" in line:
                raise InputError(ZERO_BYTES, path)
            lines.append(line)
            wanted -= not line.startswith(("@", "#"))
            room -= len(line)
            if not wanted or room <= 0:
                break
    return lines


def is_filled(line: str) -> bool:
    return re.search(r'[^\s",;]', line) is not None and not line.startswith(("@", FENCE))


def find_header(lines: list[str], naming: Collection[str], path: Path) -> Header:
    if header := _by_names(lines, set(map(key, naming))):
        return _with_row_numbers(header, lines)
    if header := _by_shape(lines):
        return header
    first = next(line.strip() for line in lines if line.strip())
    if "\ufffd" in first:
        raise InputError(NOT_UTF8, path)
    lacking = f"has no column {next(iter(naming))!r}, or " if naming else ""
    raise InputError(f"{lacking}is not a table: it begins {first[:60]!r}", path)


def _by_names(lines: list[str], keys: set[str]) -> Header | None:
    best, header = (0, True), None
    for index, line in enumerate(lines if keys else ()):
        if line.startswith(("##", "@", FENCE)):
            continue
        if best[0] >= _UNMISTAKABLE and best[1]:
            break
        letters = key(line)
        likely = {name for name in keys if name in letters}
        if len(likely) < max(best[0], 1):
            continue
        splits = [(delimiter, split(line, delimiter)) for delimiter in "\t,;"]
        for delimiter, cells in sorted(splits, key=lambda option: -len(option[1])):
            # cBioPortal's sheets describe their columns first, in rows that are marked so.
            is_unmarked = not any(cell.startswith("#") for cell in cells)
            score = len(likely.intersection(map(key, cells))), is_unmarked
            if score > best:
                best, header = score, (index, delimiter, cells)
    return header


def _with_row_numbers(header: Header, lines: list[str]) -> Header:
    """R numbers the rows, and leaves that column out of the header."""
    index, delimiter, cells = header
    filled = list(filter(is_filled, lines[index + 1 :]))
    below = (split(line, delimiter) for line in filled)
    rows = list(takewhile(lambda row: len(row) == len(cells) + 1 and row[0].isdecimal(), below))
    is_numbered = len({row[0] for row in rows}) == len(filled) >= 3
    return (index, delimiter, ["", *cells]) if is_numbered and any(r[-1] for r in rows) else header


def _by_shape(lines: list[str]) -> Header | None:
    filled = list(filter(is_filled, lines))
    latest = [line for line in filled if not line.startswith("#")][-20:] or filled[-1:]
    delimiter = next((d for d in "\t;, " if 2 * sum(d in x for x in latest) > len(latest)), "\t")
    width = mode(used(split(line, delimiter)) for line in reversed(latest))
    rows = (
        (index, cells)
        for index, line in enumerate(lines)
        if not line.startswith(("##", "@", FENCE)) and any(cells := split(line, delimiter))
    )
    below = next(rows, None)
    while below:
        (index, cells), below = below, next(rows, None)
        count = used(cells)
        if cells[0].startswith("#") and below and not any(map(is_number, below[1])):
            continue
        if count >= max(width, 2):
            return index, delimiter, cells
        numbers = sum(map(is_number, cells))
        # A short first row of a table with no header is no title.
        if count >= 5 and numbers >= 3 and numbers < count and not cells[0].startswith("#"):
            return index, delimiter, cells
        # R leaves out the name of the first column.
        if 1 < count == len(cells) == width - 1 and numbers < count:
            return index, delimiter, ["", *cells]
    return None
