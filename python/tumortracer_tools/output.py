"""Writing results: whole or not at all, and with users' text kept as text."""

import logging
import re
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import pandas as pd

from tumortracer_tools.errors import InputError

log = logging.getLogger(__name__)

_FORMULA = re.compile(r"""'*"*[=+\-@]""")
_QUIET_SECONDS, _SECONDS_BETWEEN_LINES = 2, 10
_Item = TypeVar("_Item")


def as_text(cell: str) -> str:
    """Guard a cell that a spreadsheet would run as a formula; `from_text` undoes it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@contextmanager
def _scratch(target: Path, inside: Path) -> Iterator[Path]:
    """A hidden folder on the target's own file system, so that moving out of it is atomic."""
    while not inside.exists():
        inside = inside.parent
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".tumortracer-", dir=inside)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", target) from error
    with scratch as folder:
        yield Path(folder)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    target = path.resolve()
    is_stream = path.exists() and not path.is_file()
    with _scratch(path, Path(tempfile.gettempdir()) if is_stream else target.parent) as folder:
        draft = folder / path.name
        yield draft
        if is_stream:  # such as /dev/stdout, which must be written to and never replaced
            with draft.open("rb") as source, path.open("wb") as stream:
                shutil.copyfileobj(source, stream)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)


@contextmanager
def whole_folder(path: Path, earlier: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `path` only if the block succeeds.

    Those of the `earlier` files in `path` that get no successor are then removed.
    """
    with _scratch(path, path.resolve()) as folder:
        yield folder
        drafts = sorted(item for item in folder.rglob("*") if item.is_file())
        moves = {path / draft.relative_to(folder): draft for draft in drafts}
        for target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_dir():
                raise InputError("is a folder, so the file of that name cannot be written", target)
        stale = sorted(file for file in earlier if file not in moves and file.is_file())
        for file in stale:
            file.unlink()
        for target, draft in moves.items():
            draft.replace(target)
        if stale:
            log.info("Removed files of an earlier run: %d, such as %s.", len(stale), stale[0])


def _is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def working(doing: str) -> Iterator[None]:
    """For a step that cannot count what it has done: a terminal shows how long it has taken."""
    started, done = time.monotonic(), threading.Event()

    def tick() -> None:
        if not _is_watched() or done.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm  # slow to import

        with tqdm(desc=doing, bar_format="{desc}: {n:.0f} s", leave=False, delay=0.1) as line:
            while not done.wait(1):
                line.update(time.monotonic() - started - line.n)

    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()


@contextmanager
def progress(total: int, doing: str, unit: str = "files") -> Iterator[Callable[[int], object]]:
    """Yield a function that counts what is done: a bar on a terminal, or else lines in the log."""
    if total < 2 or not _is_watched():
        done, logged = 0, time.monotonic()

        def advance(count: int) -> None:
            nonlocal done, logged
            done += count
            if done < total and time.monotonic() - logged >= _SECONDS_BETWEEN_LINES:
                logged = time.monotonic()
                log.info("%s: %d of %d %s.", doing, done, total, unit)

        yield advance
        return
    from tqdm import tqdm  # slow to import

    with tqdm(total=total, desc=doing, unit=f" {unit}", delay=_QUIET_SECONDS, leave=False) as bar:
        yield bar.update


def counted(items: Sequence[_Item], doing: str, unit: str = "files") -> Iterator[_Item]:
    with progress(len(items), doing, unit) as advance:
        for item in items:
            yield item
            advance(1)


def write_tsv(table: pd.DataFrame, path: Path, float_format: str = "%.6g") -> None:
    guarded = table.rename(columns=lambda name: as_text(str(name)))
    for name in guarded.select_dtypes(exclude="number"):
        guarded[name] = guarded[name].map(lambda c: as_text(c) if isinstance(c, str) else c)
    with whole_file(path) as draft:
        guarded.to_csv(draft, sep="\t", index=False, float_format=float_format, lineterminator="\n")
