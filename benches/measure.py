"""Runs a command under GNU time, which sees its memory apart from this script's."""

import resource
import subprocess
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU, {self.megabytes:.0f} MB"


def children_cpu() -> float:
    """What wait4 gave, which is finer than the hundredths that GNU time prints."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], *expected_errors: str, folder: Path | None = None) -> Cost:
    timed, start = ["time", "-f", "%e %M", *command], children_cpu()
    done = subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode and not any(error in done.stderr for error in expected_errors):
        raise SystemExit(done.stderr)
    wall, peak = map(float, done.stderr.splitlines()[-1].split())
    return Cost(children_cpu() - start, wall, peak / 1024)
