"""Time and peak memory of a command and all its children."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread

import psutil

COMMAND = str(Path(sys.executable).with_name("debias-clr"))


@dataclass
class Step:
    seconds: float = 0
    gigabytes: float = 0
    output: list[str] = field(default_factory=list)


def watch(*command: object, **variables: object) -> dict[str, Step]:
    """By job, for a run of the workflow; any other command is one step, `start`."""
    steps, environment = {"start": Step()}, os.environ | {k: str(v) for k, v in variables.items()}
    step, began = steps["start"], time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=environment,
    )

    def sample() -> None:
        while process.returncode is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes = [each.memory_full_info() for each in family]
                total = sum(getattr(size, "pss", size.rss) for size in sizes)
                step.gigabytes = max(step.gigabytes, total / 1e9)
            time.sleep(0.5)

    Thread(target=sample, daemon=True).start()
    for line in process.stdout:
        if job := re.match(r"Running (.+)|Building the (book)|(Up to date)", line):
            step.seconds, began = time.perf_counter() - began, time.perf_counter()
            step = steps[job[1] or job[2] or "after"] = Step()
        step.output.append(line)
    failed, step.seconds = process.wait(), time.perf_counter() - began
    if failed:
        sys.exit("".join([*step.output[-60:], f"Error: {command} failed."]))
    return steps


def in_a_process(module: str, *arguments: object) -> Step:
    """The module prints its own time last, so that making its input is not counted."""
    step = watch(sys.executable, "-m", f"benchmarks.{module}", *arguments)["start"]
    return Step(float(step.output[-1]), step.gigabytes, step.output[:-1])
