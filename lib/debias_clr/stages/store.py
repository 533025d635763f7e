"""Costly calls, each made once. The key is the call's arguments and the code that it runs."""

import os
import warnings
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import joblib
import numpy as np

from debias_clr.disk import FULL
from debias_clr.errors import InputError, TooFewError
from debias_clr.fingerprint import code_digest
from debias_clr.folders import make_store
from debias_clr.progress import progress
from debias_clr.workflow.locks import end_with_run

Key = TypeVar("Key", bound=Hashable)
MAX_WORKERS = 8  # Each takes about 1 GB.
# joblib replaces a worker that has grown, which loses nothing.
warnings.filterwarnings("ignore", "A worker stopped while some jobs")
# On a full disk joblib only warns, and each fit would be made twice and kept never.
warnings.filterwarnings(
    "error", f"(?s)Unable to cache to disk.*({'|'.join(map(os.strerror, FULL))})"
)


class Store:
    """A `joblib.Memory` that runs what it lacks in parallel. All studies share it."""

    def __init__(self, folder: Path, cores: int | None = None) -> None:
        make_store(folder)
        self._stored = joblib.Memory(folder, verbose=0).cache(_result, ignore=["call", "code"])
        self._cores = cores or joblib.cpu_count()

    def results(self, label: str, calls: Mapping[Key, partial | TooFewError]) -> dict[Key, Any]:
        """Each call's result. A `TooFewError`, raised or given in a call's place, is a result."""
        made = {name: call for name, call in calls.items() if isinstance(call, partial)}
        modules = {_module(call) for call in made.values()}
        digests = {module: code_digest(module) for module in modules}
        jobs, arrays = {}, _Digests()
        for name, call in made.items():
            code = digests[_module(call)]
            key = joblib.hash((code, call.func, [*map(arrays, call.args)], call.keywords))
            jobs[name] = key, call, code
        missing = {
            job[0]: job for job in jobs.values() if not self._stored.check_call_in_cache(*job)
        }
        if missing:
            workers = min(len(missing), self._cores, MAX_WORKERS)
            with joblib.parallel_config(
                "loky", inner_max_num_threads=self._cores // workers, initializer=end_with_run
            ):
                pool = joblib.Parallel(
                    workers, return_as="generator_unordered", max_nbytes=None, batch_size=1
                )
                finished = pool(
                    joblib.delayed(self._stored.call_and_shelve)(*job)
                    for job in sorted(missing.values(), key=lambda job: -_size(job[1]))
                )
                list(progress(finished, len(missing), label))
        return {name: self._stored(*jobs[name]) if name in jobs else calls[name] for name in calls}

    def result(self, label: str, call: partial) -> Any:
        return self.results(label, {label: call})[label]


class _Digests(dict):
    """Stands an array in by its digest, which is made once however many calls share the array."""

    def __call__(self, argument: object) -> object:
        if not isinstance(argument, np.ndarray):
            return argument
        if id(argument) not in self:
            self[id(argument)] = joblib.hash(argument)
        return self[id(argument)]


def unless_absent(fitted: Any, use: Callable[[Any], Any]) -> Any:
    """`use(fitted)`, or the reason why there was nothing to fit."""
    return fitted if isinstance(fitted, TooFewError) else use(fitted)


def _size(call: partial) -> int:
    """Large calls go first, so that no core is left alone with one at the end."""
    return sum(getattr(argument, "nbytes", 0) for argument in call.args)


def _module(call: partial) -> str:
    """For a method, that of the object's class, which may have inherited the method."""
    return getattr(call.func, "__self__", call.func).__module__


def _result(key: str, call: partial, code: str) -> Any:
    if code_digest(_module(call)) != code:
        raise InputError("The code was changed during the run. Start it again")
    try:
        return call()
    except TooFewError as error:
        return error
