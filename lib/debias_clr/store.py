"""Costly calls, each made once, and spread over the cores."""

import os
import sys
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle
import joblib

from debias_clr.errors import TooFewError
from debias_clr.keys import keys_of
from debias_clr.lazy import evaluated
from debias_clr.locks import end_with_run
from debias_clr.progress import progress
from debias_clr.results import Results
from debias_clr.source_code import files_read, refuse_changed_source

MAX_WORKERS = 8  # Each takes about 1 GB.
# joblib replaces a worker that has grown, which loses nothing.
warnings.filterwarnings("ignore", "A worker stopped while some jobs")


class Store:
    """Runs calls in parallel, and keeps each result in `folder` under the key of `keys.py`.

    A call is a `functools.partial`. With no `folder`, nothing is kept. A `quiet` store shows
    progress only for slow steps. `share` is for one of several jobs on a cluster: see `in_turn`.
    """

    def __init__(
        self,
        folder: Path | None = None,
        cores: int | None = None,
        quiet: bool = False,
        share: slice | None = None,
    ) -> None:
        self._folder, self._cores = folder, cores or joblib.cpu_count()
        self._quiet, self._share = quiet, share

    def each(self, label: str, call_for: Callable[..., partial], keys: Iterable) -> Results:
        """For each key, the result of the call that `call_for(key)` returns.

        A key that is a tuple is unpacked. If either raises `TooFewError`, so does reading that
        result, and the others are still made. `label` names the step in the lines of progress.
        """
        calls = Results.of(call_for, keys)
        return calls | self._made(label, calls.available())

    def result(self, label: str, call: partial) -> Any:
        """The result of one call."""
        return Results(self._made(label, {label: call}))[label]

    def in_turn(self, label: str, calls: list[partial]) -> list:
        """The results of calls that each use all the cores. Each is kept as soon as it ends.

        A job that has a `share` makes just that slice of the calls, and then ends.
        """
        own = calls[self._share or slice(None)]
        results = [self._made(None, {0: call})[0] for call in progress(own, len(own), label)]
        if self._share:
            sys.exit(0)
        return results

    def _made(self, label: str | None, calls: Mapping[Any, partial]) -> dict:
        if self._folder is None:
            return self._run(label, {name: (call, None) for name, call in calls.items()})
        files = [self._folder / f"{key}.pkl" for key in keys_of(list(calls.values()))]
        refuse_changed_source(files_read)
        pairs = zip(calls.values(), files, strict=True)
        self._run(label, {file: (call, file) for call, file in pairs if not file.exists()})
        return dict(zip(calls, map(read_pickle, files), strict=True))

    def _run(self, label: str | None, jobs: Mapping[Any, tuple[partial, Path | None]]) -> dict:
        if not jobs:
            return {}
        workers = min(len(jobs), self._cores, MAX_WORKERS)
        # Large calls go first, so that no core is left alone with one at the end.
        names = sorted(jobs, key=lambda name: -_size(jobs[name][0]))
        sources = files_read if self._folder else {}
        with joblib.parallel_config(
            "loky", inner_max_num_threads=self._cores // workers, initializer=end_with_run
        ):
            pool = joblib.Parallel(
                workers, return_as="generator_unordered", max_nbytes=None, batch_size=1
            )
            finished = pool(joblib.delayed(_job)(name, *jobs[name], sources) for name in names)
            if label:
                finished = progress(finished, len(jobs), label, always=not self._quiet)
            return dict(finished)


def write_pickle(value: object, file: Path) -> None:
    """The file appears whole or not at all. A class from a notebook's cell is written with it."""
    unfinished = file.with_suffix(f".{uuid4()}.part")
    try:
        with unfinished.open("wb") as stream:
            cloudpickle.dump(value, stream)
            stream.flush()
            os.fsync(stream)
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)


def read_pickle(file: Path) -> Any:
    with file.open("rb") as stream:
        return cloudpickle.load(stream)


def _job(name: Hashable, call: partial, file: Path | None, sources: Mapping[Path, str]) -> tuple:
    refuse_changed_source(sources)
    try:
        result = call.func(*map(evaluated, call.args), **call.keywords)
    except TooFewError as reason:
        result = reason
    if file is None:
        return name, result
    write_pickle(result, file)
    return name, None


def _size(value: object) -> int:
    if isinstance(value, partial):
        return sum(map(_size, [*value.args, *value.keywords.values()]))
    return getattr(value, "nbytes", 0)
