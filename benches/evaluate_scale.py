#!/usr/bin/env python3
"""Time `profmatch evaluate` on one generated function, in which every block is hot and ends in a random branch.

    benches/evaluate_scale.py PROFMATCH [BLOCKS...]      (default: 10000 100000)

Needs clang-22 and lld-22.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from order_scale import measure

BLOCK_SIZE = 8


def generate(folder: Path, blocks: int) -> None:
    rng = random.Random(1)
    steps = [rng.randrange(blocks) if rng.random() < 0.1 else rng.randrange(-20, 60) for _ in range(blocks)]
    targets = [max(1, (block + step) % blocks) for block, step in enumerate(steps)]
    code = "".join(f".L{block}: inc %eax\n{{disp32}} jne .L{target}\n" for block, target in enumerate(targets))
    (folder / "program.s").write_text(f".globl f\n.type f,@function\nf:\n{code}ret\n.size f,.-f\n")
    subprocess.run(["clang-22", "-nostdlib", "-fuse-ld=lld", "-Wl,-e,f", "program.s"], cwd=folder, check=True)
    for name in ["truth.fdata", "profile.fdata"]:
        with (folder / name).open("w") as profile:
            for block, target in enumerate(targets):
                for end in [target, block + 1]:
                    count = rng.randrange(1, 1000)
                    profile.write(f"1 f {BLOCK_SIZE * block + 2:x} 1 f {BLOCK_SIZE * end:x} 0 {count}\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    evaluate = [str(Path(sys.argv[1]).resolve()), "evaluate", "--binary", "a.out", "--format", "json"]
    for size in [int(blocks) for blocks in sys.argv[2:]] or [10**4, 10**5]:
        with tempfile.TemporaryDirectory() as scratch:
            generate(Path(scratch), size)
            figures = measure([*evaluate, "--truth", "truth.fdata", "--profile", "profile.fdata"], Path(scratch))
            print(json.dumps({"blocks": size, **figures}), flush=True)
