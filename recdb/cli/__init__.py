"""The `recdb` command: parse, call `Database`, print."""

import gc
import io
import signal
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from recdb.cli.exit_codes import ExitCode
from recdb.errors import BusyError, RecdbError

if TYPE_CHECKING:
    from typer import Typer

_COMMAND_MODULES = ("starting", "changing", "asking", "evaluating", "looking", "reporting")


def application() -> "Typer":
    """Importing a module adds its commands."""
    from recdb.cli.app import app

    for name in _COMMAND_MODULES:
        import_module(f"{__name__}.{name}")
    return app


def main() -> None:
    # Imports make no garbage, and looking for it in them takes a fifth of a question's time.
    gc.disable()
    app = application()
    from recdb.cli.output import note

    gc.freeze()
    gc.enable()

    # A service manager's stop then unwinds like Ctrl-C, and clears the draft away.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Titles come in any script, whatever the locale can spell.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="recdb")
    except RecdbError as error:
        note(str(error))
        sys.exit(ExitCode.BUSY if isinstance(error, BusyError) else ExitCode.FAILED)
