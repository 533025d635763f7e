"""The command's text and streams, on machines that are not set up as ours are."""

import codecs
import io
import os
import sys


def use_utf8() -> None:
    """Under an ASCII locale, start again in Python's UTF-8 mode, which every job inherits.

    Nothing less covers file names and the libraries' own files, and it cannot be turned on later.
    """
    is_ascii = codecs.lookup(sys.getfilesystemencoding()).name == "ascii"
    if is_ascii and os.environ.get("PYTHONUTF8") != "1":
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        if (
            codecs.lookup(sys.stdout.encoding).name == "ascii"
        ):  # As on macOS, whose names are UTF-8.
            os.environ["PYTHONUTF8"] = "1"
            for stream in (sys.stdout, sys.stderr):
                stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        sys.stdout.reconfigure(errors="backslashreplace")  # Latin-1 lacks some of our signs too.


def flush_output() -> None:
    """Fail now if the output cannot be written, and not with a traceback as Python shuts down."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
