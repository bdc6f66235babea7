"""Timing commands in fresh processes. Nothing heavy is imported: a child inherits peak memory."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path | int]
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU, {self.megabytes:.0f} MB"


def python(*arguments: str | Path | int) -> Command:
    return [sys.executable, *arguments]


def tumortracer(*arguments: str | Path | int) -> Command:
    return python("-m", "tumortracer_tools", *arguments)


def run(*commands: Command) -> Cost:
    """The commands one after another: their summed times and their highest peak."""
    started, cpu, peak = time.perf_counter(), 0.0, 0
    for command in commands:
        words = [str(word) for word in command]
        with subprocess.Popen(
            words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | _ONE_THREAD
        ) as process:
            assert process.stderr is not None
            errors = process.stderr.read().decode()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{' '.join(words)[:300]} failed:\n{errors}")
        cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
    peak_bytes = peak if sys.platform == "darwin" else peak * 1024
    return Cost(time.perf_counter() - started, cpu, peak_bytes / 1e6)


def compare(repeats: int, *jobs: Sequence[Command]) -> list[Cost]:
    """Each job's median of runs made in turn, so that a change of load falls on all alike."""
    rounds = [[run(*commands) for commands in jobs] for _ in range(repeats)]
    return [
        sorted(costs, key=lambda cost: cost.cpu)[repeats // 2]
        for costs in zip(*rounds, strict=True)
    ]


class Scoreboard:
    def __init__(self) -> None:
        self.missed = 0

    def at_most(self, what: str, value: float, limit: float | None) -> None:
        is_missed = limit is not None and value > limit
        self.missed += is_missed
        verdict = "" if limit is None else "MISSED" if is_missed else "met"
        target = "" if limit is None else f", target at most {limit:g}"
        print(f"{verdict:6}  {what}: {value:.2f}{target}", flush=True)

    def ratio(self, what: str, ours: Cost, other: Cost, limit: float | None = None) -> None:
        """Judged by CPU time, which other work on the machine disturbs less than wall time."""
        self.at_most(what, ours.cpu / other.cpu, limit)
        print(f"          {ours}; against {other}", flush=True)
