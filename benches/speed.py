#!/usr/bin/env python3
"""Time every command, beside its peer where it has one.

    benches/speed.py PROFMATCH [--pair OLD NEW]... [--clusters NAME OLD NEW]... [--stacks NAME BINARY SAMPLES]...

--pair      two folders with `binary`, `profile.yaml` and `profile.fdata`, as in datasets/demo
--clusters  two folders with `binary` and `branches.txt`, as the `plain` ones that benches/propeller.py makes
--stacks    `perf script` text, which is also timed with its samples repeated to 500 MB

Prints a Markdown table of the best of three runs, or of one if that takes over five seconds. Needs llvm-bolt-22, LLVM's
tools and GNU time. llvm-profgen infers frames only if the binary has pseudo probes.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import Command
from score import BOLT

Case = tuple[str, Command, Command | None]

FILES_MERGED = 20
LARGE_SAMPLES_BYTES = 500 * 10**6
LONG_RUN_SECONDS = 5


def best_run(command: Command, scratch: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    runs: list[tuple[float, float]] = []
    while len(runs) < 3 and all(seconds < LONG_RUN_SECONDS for seconds, _ in runs):
        start = time.perf_counter()
        timed: Command = ["time", "-f", "%M", "-o", scratch / "peak", *command]
        subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        runs.append((time.perf_counter() - start, int((scratch / "peak").read_text()) / 1024))
    return min(runs)


def cases_of_pair(old: Path, new: Path, scratch: Path) -> Iterator[Case]:
    binary, stale, old_binary = ["--binary", str(new / "binary")], old / "profile.yaml", f"--old-binary={old}/binary"
    repaired, output = scratch / "repaired.yaml", f"--output={scratch}/output"
    # It goes on to rewrite the binary, which it cannot be told to skip; bench.py stops it earlier.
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


def cases_of_clusters(old: Path, new: Path, scratch: Path) -> Iterator[Case]:
    clusters, order, old_binary = scratch / "cc.txt", scratch / "ld.txt", old / "binary"
    build: Command = ["clusters", "build", "--binary", old_binary, "--profile", old / "branches.txt"]
    yield "clusters build", [*build, "--output", clusters, "--output-order", order], None
    yield "clusters check", ["clusters", "check", clusters, "--binary", old_binary], None
    repair: Command = ["clusters", "repair", "--binary", new / "binary", "--old-binary", old_binary]
    repair += ["--clusters", clusters, "--symbol-order", order]
    yield "clusters repair", [*repair, f"--output={scratch}/output", f"--output-order={scratch}/order"], None


def cases_of_stacks(binary: Path, samples: Path, scratch: Path) -> Iterator[Case]:
    lines, large = samples.read_bytes().splitlines(keepends=True), scratch / "large.txt"
    repeated = b"".join(line for line in lines if b"PERF_RECORD" not in line)
    with large.open("wb") as file:
        file.writelines(line for line in lines if b"PERF_RECORD" in line)
        while file.tell() < LARGE_SAMPLES_BYTES:
            file.write(repeated)
    for text in (samples, large):
        common = [f"--binary={binary}", f"--output={scratch}/output"]
        name = f"stacks, {text.stat().st_size / 1e6:.0f} MB"
        yield name, ["stacks", *common, f"--samples={text}"], ["llvm-profgen-22", *common, f"--perfscript={text}"]


def peer_columns(peer: Command | None, scratch: Path) -> str:
    try:
        return "{} | {:.2f} | {:.0f}".format(peer[0], *best_run(peer, scratch)) if peer else " | |"
    except subprocess.CalledProcessError as error:
        return f"{peer and peer[0]} | exits with {error.returncode} |"


def print_rows(profmatch: str, label: str, cases: Callable[[Path], Iterator[Case]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name, arguments, peer in cases(scratch):
            seconds, megabytes = best_run([profmatch, *arguments], scratch)
            print(
                f"| {label} | `{name}` | {seconds:.3f} | {megabytes:.0f} | {peer_columns(peer, scratch)} |", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("profmatch")
    parser.add_argument("--pair", nargs=2, type=Path, action="append", default=[])
    parser.add_argument("--clusters", nargs=3, action="append", default=[])
    parser.add_argument("--stacks", nargs=3, action="append", default=[])
    args = parser.parse_args()
    print("| Input | Command | Seconds | MB | Peer | Its seconds | Its MB |\n|---|---|---|---|---|---|---|")
    print_rows(args.profmatch, "none", lambda _: iter([("completions", ["completions", "bash"], None)]))
    for old, new in args.pair:
        label = new.parent.name if new.name == "new" else new.name
        print_rows(args.profmatch, label, partial(cases_of_pair, old.resolve(), new.resolve()))
    for name, old, new in args.clusters:
        print_rows(args.profmatch, name, partial(cases_of_clusters, Path(old), Path(new)))
    for name, binary, samples in args.stacks:
        print_rows(args.profmatch, name, partial(cases_of_stacks, Path(binary), Path(samples)))


if __name__ == "__main__":
    main()
