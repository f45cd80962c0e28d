#!/usr/bin/env python3
"""Time the commands on pairs of builds, beside its peer where it has one.

    benches/speed.py PROFMATCH --pair OLD NEW [--pair OLD NEW]...

A build is a folder with `binary`, `profile.yaml` and `profile.fdata`. `stacks` and `clusters` need other inputs, and
have scripts of their own. Prints a Markdown table of the best of three runs. Needs llvm-bolt-22, LLVM's
tools and GNU time.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

Command = list[str | Path]
Case = tuple[str, Command, Command | None]

BOLT = "llvm-bolt-22"
FILES_MERGED = 20


def best_of_three(command: Command, scratch: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        timed: Command = ["time", "-f", "%M", "-o", scratch / "peak", *command]
        subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        runs.append((time.perf_counter() - start, int((scratch / "peak").read_text()) / 1024))
    return min(runs)


def cases_of_pair(old: Path, new: Path, scratch: Path) -> Iterator[Case]:
    binary, stale, old_binary = ["--binary", str(new / "binary")], old / "profile.yaml", f"--old-binary={old}/binary"
    repaired, output = scratch / "repaired.yaml", f"--output={scratch}/output"
    # It goes on to rewrite the binary, which it cannot be told to skip; the corpus's bench.py stops it earlier.
    bolt: Command = [BOLT, new / "binary", "-data", stale, "-infer-stale-profile", "-o", "/dev/null"]
    yield "functions", ["functions", new / "binary", "--format=csv"], None
    yield "repair", ["repair", *binary, "--profile", stale, "--output", repaired], [*bolt, "-w", scratch / "output"]
    yield "repair --old-binary", ["repair", *binary, "--profile", stale, old_binary, output], None
    yield "repair, fdata", ["repair", *binary, "--profile", old / "profile.fdata", old_binary, output], None
    copies = [Path(shutil.copy(new / "profile.fdata", scratch / f"{n}.fdata")) for n in range(FILES_MERGED)]
    merge: Command = ["merge", *binary, "--profile", *copies, f"{output}.fdata"]
    yield f"merge, {FILES_MERGED} files", merge, ["merge-fdata-22", *copies, "-o", scratch / "output"]
    yield "evaluate", ["evaluate", *binary, "--truth", new / "profile.yaml", "--profile", repaired], None
    ordering: Command = [*bolt, "-reorder-functions=cdsort", f"-generate-function-order={scratch}/output"]
    yield "order", ["order", *binary, "--profile", stale, output], ordering
    manifest, lake = scratch / "fleet.yaml", scratch / "lake"
    manifest.write_text(f"targets: [{{name: one, binary: '{new}/binary', profile: '{stale}'}}]\n")
    yield "run", ["run", manifest, "--out", lake, "--no-cache", "--date=2027-01-01"], None
    yield "publish", ["publish", lake, "--date=2027-01-01"], None
    yield "report", ["report", lake, output], None


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("profmatch")
    parser.add_argument("--pair", nargs=2, type=Path, action="append", required=True)
    args = parser.parse_args()
    print("| Input | Command | Seconds | MB | Peer | Its seconds | Its MB |\n|---|---|---|---|---|---|---|")
    for old, new in args.pair:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            for name, arguments, peer in cases_of_pair(old.resolve(), new.resolve(), scratch):
                ours = "{:.3f} | {:.0f}".format(*best_of_three([args.profmatch, *arguments], scratch))
                theirs = "{} | {:.2f} | {:.0f}".format(peer[0], *best_of_three(peer, scratch)) if peer else " | |"
                print(f"| {new.name} | `{name}` | {ours} | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
