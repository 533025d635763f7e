"""Costly calls, each made once. The key is the call's arguments and the code that it runs."""

import os
import warnings
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import joblib
import numpy as np
from sklearn.base import BaseEstimator

from debias_clr.disk import FULL
from debias_clr.errors import InputError, TooFewError
from debias_clr.fingerprint import code_digest
from debias_clr.folders import make_store
from debias_clr.later import worked_out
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
        jobs, parts = {}, _KeyParts()
        for name, call in made.items():
            code = parts.code(call)
            jobs[name] = joblib.hash((code, parts.of(call))), call, code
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


class _KeyParts:
    """Each digest is made once, however many calls share the array, the model or the code."""

    def __init__(self) -> None:
        self._values: dict[int, str] = {}
        self._code: dict[tuple, str] = {}

    def of(self, value: object) -> object:
        if isinstance(value, partial):
            return value.func, [self.of(each) for each in value.args], value.keywords
        if not isinstance(value, np.ndarray | BaseEstimator):
            return value
        if id(value) not in self._values:
            self._values[id(value)] = joblib.hash(value)
        return self._values[id(value)]

    def code(self, call: partial) -> str:
        if (modules := _modules(call)) not in self._code:
            self._code[modules] = code_digest(*modules)
        return self._code[modules]


def unless_absent(fitted: Any, use: Callable[[Any], Any]) -> Any:
    """`use(fitted)`, or the reason why there was nothing to fit."""
    return fitted if isinstance(fitted, TooFewError) else use(fitted)


def _size(value: object) -> int:
    """Large calls go first, so that no core is left alone with one at the end."""
    if isinstance(value, partial):
        return sum(map(_size, [*value.args, *value.keywords.values()]))
    return getattr(value, "nbytes", 0)


def _modules(value: object) -> tuple[str, ...]:
    """For a method, that of the object's class, which may have inherited the method."""
    if isinstance(value, partial):
        own = getattr(value.func, "__self__", value.func).__module__
        return own, *(module for each in value.args for module in _modules(each))
    return (type(value).__module__,) if isinstance(value, BaseEstimator) else ()


def _result(key: str, call: partial, code: str) -> Any:
    if code_digest(*_modules(call)) != code:
        raise InputError("The code was changed during the run. Start it again")
    try:
        return call.func(*map(worked_out, call.args), **call.keywords)
    except TooFewError as error:
        return error
