#!/usr/bin/env python3
"""How many of a profile's function and block hashes `profmatch functions` derives from the ELF file alone.

The profile must be one that llvm-bolt or perf2bolt wrote for this binary, in layout order.
"""

import argparse
import csv
import io
import re
import subprocess
from pathlib import Path

FUNCTION = re.compile(r"(.*)\n +fid: .*\n +hash: +(\w+)\n(?: +(?:exec|extern): .*\n)+ +nblocks: +(\d+)")
BLOCK = re.compile(r"- bid: +(\d+)\n +insns: +(\d+)\n +hash: +(\w+)")


def table(args: argparse.Namespace, *options: str) -> list[dict[str, str]]:
    command = [args.profmatch, "functions", args.binary, "--format", "csv", *options]
    return list(csv.DictReader(io.StringIO(subprocess.run(command, capture_output=True, text=True, check=True).stdout)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profmatch")
    parser.add_argument("binary")
    parser.add_argument("profile", type=Path)
    parser.add_argument("--misses", type=int, default=0, help="how many disagreements of each kind to print")
    args = parser.parse_args()

    functions = {row["name"]: (row["hash"], row["block_count"]) for row in table(args)}
    blocks = {(row["name"], row["block"]): (row["hash"], row["instruction_count"]) for row in table(args, "--blocks")}
    totals = {"functions": 0, "blocks": 0}
    misses: dict[str, list[str]] = {"functions": [], "blocks": []}

    def compare(kind: str, what: str, theirs: tuple[str, str], ours: tuple[str, str]) -> None:
        totals[kind] += 1
        # perf2bolt writes zeros for a function without a CFG.
        if (int(theirs[0], 16), theirs[1]) != (int(ours[0] or "0", 16), ours[1] or "0"):
            misses[kind].append(f"  {what}: the profile has {' '.join(theirs)}, and we have {' '.join(ours)}")

    for entry in re.split(r"\n  - name: +", args.profile.read_text())[1:]:
        head = FUNCTION.match(entry)
        if head is None:
            raise SystemExit(f"not as llvm-bolt writes it: {entry[:80]}")
        name = head[1].strip("'\"")
        compare("functions", name, (head[2], head[3]), functions.get(name, ("", "")))
        for number, instructions, block_hash in BLOCK.findall(entry):
            ours = blocks.get((name, number), ("", ""))
            compare("blocks", f"{name} block {number}", (block_hash, instructions), ours)

    for kind, total in totals.items():
        agreed = total - len(misses[kind])
        print(f"{kind}: {agreed} of {total} agree ({agreed / max(total, 1):.5f})")
        for miss in misses[kind][: args.misses]:
            print(miss)


if __name__ == "__main__":
    main()
