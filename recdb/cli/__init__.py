"""The `recdb` command: parse, call `Database`, print."""

import io
import signal
import sys

# Importing these adds their commands.
from recdb.cli import asking, changing, evaluating, looking, reporting, starting  # noqa: F401
from recdb.cli.app import app
from recdb.cli.exit_codes import ExitCode
from recdb.cli.output import note
from recdb.errors import BusyError, RecdbError


def main() -> None:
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
