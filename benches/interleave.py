"""Compares builds of one program: run time in interleaved runs, and misses in a simulator."""

import random
import re
import resource
import statistics
import subprocess
from collections.abc import Callable

RESAMPLES = 2000
# cachegrind has no TLB. A cache of 64 lines of a page each, in 8 ways, is one.
CACHES = {"instruction cache": "32768,8,64", "instruction TLB": "262144,8,4096"}


def cpu_seconds(run: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def print_times(names: list[str], run: Callable[[str], object], rounds: int) -> None:
    """Each round runs every build once, in a new order. Times are against the first build's in the same round."""
    draw = random.Random(1)
    times: dict[str, list[float]] = {name: [] for name in names}
    for _ in range(rounds):
        for name in draw.sample(names, len(names)):
            times[name].append(cpu_seconds(lambda name=name: run(name)))  # type: ignore[misc]
    for name in names:
        changes = [own / first - 1 for own, first in zip(times[name], times[names[0]], strict=True)]
        medians = sorted(statistics.median(draw.choices(changes, k=rounds)) for _ in range(RESAMPLES))
        interval = f"95% interval {medians[RESAMPLES // 40]:+.1%} to {medians[-RESAMPLES // 40]:+.1%}"
        print(f"{name}: {statistics.median(times[name]):.3f} s, {statistics.median(changes):+.1%} ({interval})")


def misses(command: list[str], environment: dict[str, str]) -> dict[str, int]:
    found = {}
    for name, shape in CACHES.items():
        simulator = ["valgrind", "--tool=cachegrind", "--cachegrind-out-file=/dev/null", f"--I1={shape}"]
        done = subprocess.run([*simulator, *command], env=environment, capture_output=True, text=True, check=True)
        found[name] = int(re.findall(r"I1  misses: +([\d,]+)", done.stderr)[0].replace(",", ""))
    return found
