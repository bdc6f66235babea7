"""The one error that users see as a message rather than a traceback."""

from pathlib import Path


class InputError(Exception):
    """Something the user gave cannot be used; the message names the file and the cause."""

    def __init__(self, cause: str, path: Path | str | None = None) -> None:
        super().__init__(cause if path is None else f"{path}: {cause}")
