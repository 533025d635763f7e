"""Work on whole columns leaves Python free, so the steps of reading overlap on several cores."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial

import pandas as pd


def read_ahead(batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The same batches, or the same error. Each is made while the one before it is used."""
    # In the caller's context, so that a fault is gathered with the rest.
    following = partial(copy_context().run, next, iter(batches), None)
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(following)
        while (batch := coming.result()) is not None:
            coming = thread.submit(following)
            yield batch
