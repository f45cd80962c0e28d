#!/usr/bin/env python3
"""Time `profmatch order` on generated programs, from reading the files to writing the order.

    benches/order_scale.py PROFMATCH [ARCS...]      (default: 100000 1000000 10000000)

Each function has ten call sites. Half go to functions nearby, half to a few popular ones, and counts have a long tail.
Needs clang-22 and lld-22.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SITES = 10


def generate(folder: Path, functions: int) -> None:
    rng = random.Random(1)
    with (folder / "program.s").open("w") as source, (folder / "profile.fdata").open("w") as profile:
        for caller in range(functions):
            name = f"f{caller}"
            # The fill is `call *%rax`, and then `movabs` as ballast.
            source.write(f".globl {name}\n.type {name},@function\n{name}:\n.fill {SITES},2,0xd0ff\n")
            source.write(f".fill {10 * rng.randrange(20)},2,0xb848\nret\n.size {name},.-{name}\n")
            for site in range(SITES):
                nearby, popular = caller + rng.randrange(1, 200), int(functions ** rng.random()) * 7919
                callee = (nearby if site % 2 else popular) % functions
                profile.write(f"1 {name} {2 * site:x} 1 f{callee} 0 0 {int(10 * rng.paretovariate(1.2))}\n")
    subprocess.run(["clang-22", "-nostdlib", "-fuse-ld=lld", "-Wl,-e,f0", "program.s"], cwd=folder, check=True)


def measure(command: list[str], folder: Path) -> dict[str, float]:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return {"wall_seconds": round(wall, 2), "cpu_seconds": round(cpu, 2), "peak_mb": usage.ru_maxrss // 1024}


def main(profmatch: str, sizes: list[int]) -> None:
    order = [profmatch, "order", "--binary", "a.out", "--profile", "profile.fdata", "--output", "order.txt"]
    for arcs in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            generate(Path(scratch), arcs // SITES)
            for algorithm in ["hfsort", "cdsort", "pages"]:
                figures = measure([*order, "--algorithm", algorithm], Path(scratch))
                print(json.dumps({"arcs": arcs, "algorithm": algorithm, **figures}), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(str(Path(sys.argv[1]).resolve()), [int(arcs) for arcs in sys.argv[2:]] or [10**5, 10**6, 10**7])
