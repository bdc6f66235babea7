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
from tumortracer_tools.output import forget_inputs
from tumortracer_tools.version import __version__

from . import adapt, evaluate, example, features, merge, predict, run, toome_study, train

_IN_ORDER = (
    run.command,
    *features.COMMANDS,
    predict.command,
    merge.command,
    train.command,
    adapt.command,
    evaluate.command,
    toome_study.command,
    example.command,
)
COMMANDS = {str(command.name): command for command in _IN_ORDER}


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # The Nextflow pipeline finds warnings by this word.
        word = "Warning: " if record.levelno >= logging.WARNING else ""
        over_progress = "\r\x1b[J" if sys.stderr.isatty() else ""
        click.echo(over_progress + word + record.getMessage().removeprefix(word), err=True)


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
        return COMMANDS.get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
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


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__, prog_name="tumortracer", message="%(prog)s %(version)s")
def main() -> None:
    """Name a tumour's tissue of origin. For research use; not a diagnostic device."""
    log = logging.getLogger("tumortracer_tools")
    log.handlers = [_Stderr()]
    log.setLevel(logging.INFO)
    forget_inputs()
    # Garbage collection among the libraries' objects would take a fifth of one tumour's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
