"""Run a contestant in a fresh process, and print tables."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

BENCH = Path(__file__).resolve().parent


@dataclass
class Run:
    """What a process printed on its last line, with its wall time and peak memory."""

    report: dict[str, float]
    wall: float
    megabytes: float

    @property
    def seconds(self) -> float:
        return self.report["seconds"]

    def cell(self) -> str:
        return f"{1000 * self.seconds:.0f} ms, {self.report.get('megabytes', self.megabytes):.0f} MB"


@dataclass
class Setup:
    """The inputs and programs that every section shares."""

    photos: list[Path]
    work: Path
    streetcut: Path
    probe: Path
    rounds: int


def run(*command: object) -> Run:
    """Run a command. It inherits this process's peak memory, so this one stays small."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, status
        out.seek(0)
        errors.seek(0)
        if status != 0:
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
        last = out.read().decode().strip().rpartition("\n")[2]
    kilobyte = 1024 if sys.platform == "darwin" else 1
    return Run(json.loads(last) if last.startswith("{") else {"seconds": wall}, wall, usage.ru_maxrss / kilobyte / 1024)


def script(name: str, *arguments: object) -> Run:
    return run(sys.executable, BENCH / name, *arguments)


def in_turn(rounds: int, *contestants: Callable[[], Run]) -> list[Run]:
    """Return the median run of each contestant.

    Its runs come in a row: a virtual machine hands idle memory back to its host, and the first run pays to get it again.
    """
    runs = [[contestant() for _ in range(rounds)] for contestant in contestants]
    return [sorted(own, key=lambda one: one.seconds)[(rounds - 1) // 2] for own in runs]


def warm_median(work: Callable[[], object], repeats: int) -> float:
    """Return the median seconds of some work, after doing it once."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def row(*cells: object) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")
