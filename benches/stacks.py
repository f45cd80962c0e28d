#!/usr/bin/env python3
"""Time and memory of `profmatch stacks` and llvm-profgen on one input, made large by repeating its samples.

stacks.py PROFMATCH BINARY SAMPLES [--megabytes N]     llvm-profgen infers frames only if BINARY has pseudo probes
"""

import argparse
import tempfile
from pathlib import Path

from measure import measure


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("profmatch")
    parser.add_argument("binary")
    parser.add_argument("samples", type=Path)
    parser.add_argument("--megabytes", type=int, default=500)
    args = parser.parse_args()

    lines = args.samples.read_bytes().splitlines(keepends=True)
    mappings = b"".join(line for line in lines if b"PERF_RECORD" in line)
    samples = b"".join(line for line in lines if b"PERF_RECORD" not in line)
    with tempfile.TemporaryDirectory() as folder:
        large, output = Path(folder, "samples.txt"), f"--output={folder}/output"
        with large.open("wb") as file:
            file.write(mappings)
            while file.tell() < args.megabytes * 10**6:
                file.write(samples)
        del lines, samples
        ours = [args.profmatch, "stacks", f"--binary={args.binary}", output]
        print(f"profmatch, {args.samples.stat().st_size / 1e6:.0f} MB:", measure([*ours, f"--samples={args.samples}"]))
        size = f"{large.stat().st_size / 1e6:.0f} MB:"
        print("profmatch,", size, measure([*ours, f"--samples={large}"]))
        print(
            "llvm-profgen,",
            size,
            measure(["llvm-profgen-22", f"--binary={args.binary}", f"--perfscript={large}", output]),
        )


if __name__ == "__main__":
    main()
