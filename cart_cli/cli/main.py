"""The process: start-up, the one error handler, and exit."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from cart_cli.cli.streams import tell
from cart_cli.errors import CartError


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        from cart_cli.cli.app import build_app

        build_app(arguments)(arguments, prog_name="cart")
    except SystemExit as stop:
        # Typer exits with 1 when the reader of a pipe has gone, but that is no fault of the data.
        return 0 if isinstance(stop.__context__, BrokenPipeError) else int(stop.code or 0)
    except KeyboardInterrupt:
        return 130
    except CartError as error:
        tell(f"Error: {error}")
        return error.status
    except MemoryError:
        tell("Error: out of memory. Use fewer rows or --features, a smaller --depth, or --threads 1.")
        return 1
    return 0


def _terminate(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)  # Unwinding removes a half-written output.


def main() -> NoReturn:
    gc.disable()  # A command makes many objects and hardly any cycles.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on the cores that ours need.
    # A stream that the shell has closed: input is empty, results cannot be written, and notes are dropped.
    for name, access, mode in (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _terminate)
    status = run(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)  # Waits neither for workers, after Ctrl-C, nor for every object to be freed.
