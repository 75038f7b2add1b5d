"""The `queens` program."""

import signal
import sys

from ._native import run_program


def main() -> int:
    # Python's own handler would only take note of Ctrl-C, and act when the program had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Python ignores this signal, which the program would take for the user's wish.
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return run_program(sys.argv)
