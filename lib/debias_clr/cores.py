"""How many threads one fit may use."""

import os

from joblib import cpu_count


def threads() -> int:
    """All the cores; or in a run, where several fits go on at once, this one's share of them."""
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(share)) if share.isdecimal() else cpu_count()
