#!/usr/bin/env python3
"""How many of llvm-bolt's function and block hashes `profmatch functions` derives from the ELF file alone.

hashes.py PROFMATCH BINARY PROFILE.yaml    against a profile that llvm-bolt or perf2bolt wrote for this binary
hashes.py PROFMATCH BINARY                 against llvm-bolt run now, on every block of every function
"""

import argparse
import csv
import io
import re
import subprocess
import tempfile
from pathlib import Path

FUNCTION = re.compile(r"(.*)\n +fid: .*\n +hash: +(\w+)\n(?: +(?:exec|extern): .*\n)+ +nblocks: +(\d+)")
BLOCK = re.compile(r"- bid: +(\d+)\n +insns: +(\d+)\n +hash: +(\w+)")


def table(args: argparse.Namespace, *options: str) -> list[dict[str, str]]:
    command = [args.profmatch, "functions", args.binary, "--format", "csv", "--bolt-version", args.release, *options]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return list(csv.DictReader(io.StringIO(text)))


def ask_bolt(args: argparse.Namespace, functions: list[dict[str, str]]) -> str:
    """Puts a sample on every second byte, so that the profile lists every block but those of one byte."""
    with tempfile.TemporaryDirectory() as folder:
        samples, output = Path(folder, "samples.fdata"), Path(folder, "profile.yaml")
        with samples.open("w") as file:
            file.write("no_lbr\n")
            for function in functions:
                name = function["name"].replace("\\", "\\\\").replace(" ", "\\ ")
                file.writelines(f"1 {name} {offset:x} 1\n" for offset in range(0, int(function["size"]), 2))
        mode = {"default": [], "dfs": ["-profile-use-dfs"], "strict": ["-strict"]}[args.mode]
        command = [f"llvm-bolt-{args.release}", args.binary, "-data", samples, "-w", output, "-o", "/dev/null"]
        # It may fail in a later pass, after it has written the profile.
        done = subprocess.run([*command, "-lite=0", "-allow-stripped", *mode], capture_output=True, check=False)
        if not output.exists():
            raise SystemExit(done.stderr.decode())
        return output.read_text()


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("profmatch")
    parser.add_argument("binary")
    parser.add_argument("profile", type=Path, nargs="?")
    parser.add_argument("--release", default="22", choices=["19", "22"])
    parser.add_argument("--mode", default="default", choices=["default", "dfs", "strict"])
    parser.add_argument("--misses", type=int, default=0, help="how many disagreements of each kind to print")
    args = parser.parse_args()

    functions = {row["name"]: row for row in table(args)}
    blocks = {(row["name"], row["block"]): row for row in table(args, "--blocks")}
    profile = args.profile.read_text() if args.profile else ask_bolt(args, list(functions.values()))
    column = {"default": "hash", "dfs": "dfs_hash", "strict": "perf2bolt_hash"}[args.mode]

    totals = {"functions": 0, "blocks": 0}
    misses: dict[str, list[str]] = {"functions": [], "blocks": []}

    def compare(kind: str, what: str, theirs: tuple[str, str], ours: tuple[str, str]) -> None:
        totals[kind] += 1
        if (int(theirs[0], 16), theirs[1]) != (int(ours[0] or "0", 16), ours[1] or "0"):
            misses[kind].append(f"  {what}: llvm-bolt 0x{int(theirs[0], 16):016X} {theirs[1]}, ours {' '.join(ours)}")

    for entry in re.split(r"\n  - name: +", profile)[1:]:
        head = FUNCTION.match(entry)
        if head is None:
            raise SystemExit(f"not as llvm-bolt writes it: {entry[:80]}")
        name = head[1].strip("'\"")
        row = functions.get(name, {})
        compare("functions", name, (head[2], head[3]), (row.get(column, ""), row.get("block_count", "")))
        for number, instructions, block_hash in BLOCK.findall(entry) if args.mode == "default" else []:
            row = blocks.get((name, number), {})
            ours = (row.get("hash", ""), row.get("instruction_count", ""))
            compare("blocks", f"{name} block {number}", (block_hash, instructions), ours)

    for kind, total in totals.items():
        if total:
            agreed = total - len(misses[kind])
            print(f"{kind}: {agreed} of {total} agree ({agreed / total:.5f})", *misses[kind][: args.misses], sep="\n")


if __name__ == "__main__":
    main()
