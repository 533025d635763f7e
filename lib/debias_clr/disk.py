"""Faults of the disk, in one line."""

import errno
import os

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
CLOSED = (errno.EACCES, errno.EPERM, errno.EROFS)


def disk_fault(error: BaseException | str) -> str | None:
    """What to tell the user, if `error` says that a file cannot be written.

    It goes by the system's own words, since Arrow, DuckDB, safetensors, joblib and a notebook's
    kernel each pass those on in an error of their own. The rest may quote data, so it is left out.
    """
    file = getattr(error, "filename", None)
    where = f"{file}: " if file else ""
    for code in (*FULL, *CLOSED):
        if (cause := os.strerror(code)) in str(error):
            advice = "Free some disk space" if code in FULL else "Check the folder's permissions"
            return f"{where}{cause}. {advice}, and start again"
    return None
