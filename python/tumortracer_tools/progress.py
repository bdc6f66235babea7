"""Showing that a long step is still at work."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

log = logging.getLogger(__name__)
_QUIET_SECONDS, _SECONDS_BETWEEN_LINES = 2, 10
_Item = TypeVar("_Item")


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
