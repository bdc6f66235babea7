"""Writing results: whole or not at all, and with users' text kept as text."""

import fcntl
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import TYPE_CHECKING

from tumortracer_tools.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

_FORMULA = re.compile(r"""'*"*[=+\-@]""")
_INDEXES = (".fai", ".gzi", ".tbi", ".csi")
_LOCK = ".tumortracer.lock"
_inputs: set[tuple[int, int, int]] = set()


def as_text(cell: str) -> str:
    """Guard a cell that a spreadsheet would run as a formula; `from_text` undoes it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def protect(path: Path) -> None:
    """Note that this file is an input, so that no output replaces it or its index."""
    _inputs.update(filter(None, (_identity(Path(f"{path}{end}")) for end in ("", *_INDEXES))))


def forget_inputs() -> None:
    """One command's input may be the next one's output."""
    _inputs.clear()


def _identity(path: Path) -> tuple[int, int, int] | None:
    """The same under every name and link. The time tells apart a new file on a reused inode."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino, status.st_mtime_ns) if S_ISREG(status.st_mode) else None


class Outputs:
    """Hands out drafts, which take their places together, and only if the block succeeds."""

    def __init__(self) -> None:
        self._cleanup = ExitStack()
        self._files: list[tuple[Path, Path]] = []  # each target with its draft
        self._folders: list[tuple[Path, Path]] = []
        self._earlier: list[Path] = []

    def file(self, path: Path) -> Path:
        _check([path, *(target for target, _ in self._files + self._folders)])
        target = path if _is_stream(path) else path.resolve()
        inside = Path(tempfile.gettempdir()) if _is_stream(path) else target.parent
        with _writing(path):
            self._files.append((target, self._scratch(inside) / path.name))
        return self._files[-1][1]

    def folder(self, path: Path, earlier: Callable[[Path], Iterable[Path]] | None = None) -> Path:
        """`earlier` lists the files of an earlier run, which go even if they get no successor."""
        _check([path, *(target for target, _ in self._files + self._folders)])
        with _writing(path):
            self._cleanup.enter_context(_locked(path))
            self._folders.append((path, self._scratch(path.resolve())))
        self._earlier += earlier(path) if earlier else ()
        return self._folders[-1][1]

    def _scratch(self, inside: Path) -> Path:
        """A hidden folder on the target's own file system, so that moving out of it is atomic."""
        existing = next(folder for folder in (inside, *inside.parents) if folder.exists())
        scratch = tempfile.TemporaryDirectory(prefix=".tumortracer-", dir=existing)
        return Path(self._cleanup.enter_context(scratch))

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._cleanup:
            if failure is None:
                self._publish()

    def _publish(self) -> None:
        moves = self._files + [
            (target / draft.relative_to(folder), draft)
            for target, folder in self._folders
            for draft in sorted(folder.rglob("*"))
            if draft.is_file()
        ]
        targets = [target for target, _ in moves]
        stale = sorted(file for file in set(self._earlier) - set(targets) if file.is_file())
        _check(targets)
        _check(stale)
        if folder := next(filter(Path.is_dir, targets), None):
            raise InputError("is a folder, so the file of that name cannot be written", folder)
        for file in stale:
            file.unlink()
        for target, draft in moves:
            _move(draft, target)
        if stale:
            log.info("Removed files of an earlier run: %d, such as %s.", len(stale), stale[0])


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a draft that becomes `path` only if the block succeeds."""
    with Outputs() as outputs:
        yield outputs.file(path)


def _check(targets: Iterable[Path]) -> None:
    taken: set[Path] = set()
    for target in targets:
        if _identity(target) in _inputs or (resolved := target.resolve()) in taken:
            raise InputError("is also an input or another output; write somewhere else", target)
        taken.add(resolved)


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout, which must be written to and never replaced."""
    return path.exists() and not path.is_file()


def _move(draft: Path, target: Path) -> None:
    if _is_stream(target):
        with draft.open("rb") as source, target.open("wb") as stream:
            shutil.copyfileobj(source, stream)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", target) from error


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it. The lock ends even if the run is killed."""
    folder = folder.resolve()
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    lock = folder / _LOCK  # NFS cannot lock the folder itself
    with lock.open("a") as file:
        if _is_taken(file.fileno()):
            raise InputError("another run is writing to this folder; give each its own", folder)
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)
            with suppress(OSError):  # only a failed run leaves them empty
                for path in made:
                    path.rmdir()


def _is_taken(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # some clusters' file systems have no locks
        return isinstance(error, BlockingIOError)
    return os.fstat(lock).st_nlink == 0  # its holder removed it a moment ago


def write_tsv(table: "pd.DataFrame", path: Path, float_format: str = "%.6g") -> None:
    guarded = table.rename(columns=lambda name: as_text(str(name)))
    for name in guarded.select_dtypes(exclude="number"):
        guarded[name] = guarded[name].map(lambda c: as_text(c) if isinstance(c, str) else c)
    with whole_file(path) as draft:
        guarded.to_csv(draft, sep="\t", index=False, float_format=float_format, lineterminator="\n")
