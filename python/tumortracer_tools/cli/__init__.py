"""The `tumortracer` command. Subcommands import the heavy libraries only when they run."""

import atexit
import gc
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from tumortracer_tools.errors import InputError
from tumortracer_tools.features.registry import EVIDENCE
from tumortracer_tools.version import __version__

# Each name is a module of this package that defines `command`.
COMMANDS = (
    "run",
    *(evidence.command for evidence in EVIDENCE.values()),
    "predict",
    "merge",
    "train",
    "adapt",
    "evaluate",
    "toome-study",
    "example",
)


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # The Nextflow pipeline finds warnings by this word.
        word = "Warning: " if record.levelno >= logging.WARNING else ""
        over_progress = "\r\x1b[J" if sys.stderr.isatty() else ""
        click.echo(over_progress + word + record.getMessage().removeprefix(word), err=True)


def _log_to_stderr() -> None:
    log = logging.getLogger("tumortracer_tools")
    log.handlers = [_Stderr()]
    log.setLevel(logging.INFO)


@contextmanager
def _exit_on_signal() -> Iterator[None]:
    """Unwind on a scheduler's or a terminal's signal, so that half-written outputs are removed."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [signal.SIGTERM, signal.SIGHUP] if in_main_thread else []
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]

    def leave(number: int, _: object) -> None:
        for each in fatal:  # a second signal must not cut the removal short
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    for number in fatal:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from importlib import import_module

        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        _log_to_stderr()
        # Searches for garbage among the libraries' objects are a fifth of one tumour's time.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        try:
            with _exit_on_signal():
                return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tumortracer", message="%(prog)s %(version)s")
def main() -> None:
    """Name a tumour's tissue of origin. For research use; not a diagnostic device."""
