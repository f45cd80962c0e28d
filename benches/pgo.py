#!/usr/bin/env python3
"""Compare `profmatch pgo` with LLVM's own salvage of a stale sample profile, by what clang 22 makes of each.

    benches/pgo.py WORKDIR PROFMATCH PROGRAM OLD NEW [--flags=-flto=thin] [--generations N] [--time ROUNDS]

PROGRAM and its versions are those of a C or C++ recipe in datasets/corpus. Each figure is the share that a profile
keeps of a fresh one's saving in taken branches. LLVM gets its best flags. Builds are cached in WORKDIR.
Needs what the recipe does, valgrind, pkg-config, and Debian's clang-22, lld-22, llvm-22 and bolt-22.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from interleave import print_times

CORPUS = Path(__file__).resolve().parent.parent / "datasets/corpus"
CLANG = "clang -O2 -g -fdebug-info-for-profiling -w -fuse-ld=lld -Wl,--emit-relocs"
SALVAGE = "-mllvm -salvage-stale-profile"
UNUSED = f"{SALVAGE} -mllvm -salvage-unused-profile"
PRELUDE = """shopt -s extglob; set -eo pipefail; PATH=$(llvm-config-22 --bindir):$PATH scratch=$PWD
source "$corpus"/steps/sources.sh; source "$corpus"/steps/profile.sh; source "$recipe/recipe.sh"
release=${RELEASES[$version]}
"""
# valgrind 3.19 cannot read clang's DWARF 5, so it runs a stripped copy.
TRACE = """[[ -d $cache/tracer ]] || "$corpus/tools/build-tracer.sh" "$cache/tracer"
llvm-strip "$out/binary" -o program
valgrind="env -i VALGRIND_LIB=$cache/tracer $(command -v valgrind.bin)"
launcher "$valgrind -q --tool=branches --vgdb=no --out=$out/trace ./program"
workload "$PWD/launch" >"$out/output"
python3 "$corpus/tools/aggregate.py" traces "$out/binary" program "$out"/trace.* >"$out/branches.txt"
rm "$out"/trace.*; touch "$out/done"
"""


class Build:
    """One release, compiled with one profile and traced."""

    def __init__(self, version: str, profile: Path | None = None, flags: str = "") -> None:
        self.version, self.source = version, Path(args.workdir, f"{args.program}-{version}")
        key = hashlib.sha1((profile.read_bytes() if profile else b"") + f"{flags} {args.flags}".encode())
        self.folder = self.source / "builds" / key.hexdigest()[:12]
        self.binary, self.branches = self.folder / "binary", self.folder / "branches.txt"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.shell('[[ -f fetched ]] || { find "$recipe" -name "driver.*" -exec cp {} . \\; ; fetch; touch fetched; }')
        use = f"-fprofile-sample-use='{profile}'" if profile else ""
        if not self.binary.exists():
            self.shell(f'compile {CLANG} {args.flags} {flags} {use} -o "$out/binary"')

    def shell(self, script: str) -> None:
        places = {
            "corpus": CORPUS,
            "recipe": CORPUS / "programs" / args.program,
            "cache": args.workdir,
            "out": self.folder,
        }
        variables = os.environ | {name: str(path) for name, path in places.items()} | {"version": self.version}
        command = ["bash", "-O", "extglob", "-c", PRELUDE + script]
        done = subprocess.run(command, cwd=self.source, env=variables, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"failed in {self.source}: {script}\n{done.stderr[-1000:]}")

    def records(self) -> list[list[str]]:
        if not (self.folder / "done").exists():
            self.shell(TRACE)
        return [line.split() for line in self.branches.read_text().splitlines()]

    def taken_branches(self) -> int:
        return sum(int(record[3 if record[0] == "B" else -1]) for record in self.records() if record[1] != "X:0")

    def profgen(self) -> float:
        """Writes llvm-profgen's sample profile of the trace, and returns the seconds that it took."""
        ranges: Counter[str] = Counter()
        branches: Counter[str] = Counter()
        for kind, *fields in self.records():
            if kind != "B":
                ranges[f"{fields[-3]}-{fields[-2]}"] += int(fields[-1])
            if kind != "r" and fields[1] != "X:0":
                branches[f"{fields[0].replace('X:', '')}->{fields[1]}"] += int(fields[2 if kind == "B" else 3])
        parts = (f"{len(part)}\n" + "".join(f"{key}:{n}\n" for key, n in part.items()) for part in (ranges, branches))
        (self.folder / "ranges.txt").write_text("".join(parts))
        command = ["llvm-profgen-22", "--binary=binary", "--unsymbolized-profile=ranges.txt", "--use-offset=0"]
        start = time.perf_counter()
        subprocess.run(
            [*command, "--format=text", "--output=sample.prof"], cwd=self.folder, capture_output=True, check=True
        )
        return time.perf_counter() - start

    def sample_profile(self) -> Path:
        if not (self.folder / "sample.prof").exists():
            self.profgen()
        return self.folder / "sample.prof"


def ours(new: Build, profile: Path, old: Build | None = None) -> Path:
    output = new.folder / "ours.prof"
    command = [args.profmatch, "pgo", "--binary", new.binary, "--profile", profile, "--output", output]
    subprocess.run(command + (["--old-binary", old.binary] if old else []), capture_output=True, check=True)
    return output


def next_release(shipped: Build, version: str) -> Build:
    """One turn of the manual's loop."""
    draft = Build(version, shipped.sample_profile(), UNUSED)
    return Build(version, ours(draft, shipped.branches, shipped))


def line_counts(profile: Path) -> Counter[tuple[str, ...]]:
    counts: Counter[tuple[str, ...]] = Counter()
    context: list[str] = []
    for line in profile.read_text().splitlines():
        depth = len(line) - len(line.lstrip())
        if found := re.match(r" +([\d.]+): (\d+)( |$)", line):
            counts[(*context[:depth], found[1])] = int(found[2])
        else:
            context[depth:] = [line.strip().rsplit(":", 1 if depth else 2)[0]]
    return counts


def compare_with_profgen(build: Build) -> None:
    theirs, seconds = min(build.profgen() for _ in range(3)), []
    for _ in range(3):
        start = time.perf_counter()
        profile = ours(build, build.branches)
        seconds.append(time.perf_counter() - start)
    own, other = line_counts(profile), line_counts(build.sample_profile())
    agreement = (own & other).total() / (own | other).total()
    print(f"agreement with llvm-profgen {agreement:.4f}, at {theirs / min(seconds):.1f} times its speed")


def main() -> None:
    old, plain = Build(args.old), Build(args.new)
    fresh, shipped = Build(args.new, plain.sample_profile()), Build(args.old, old.sample_profile())

    def kept(build: Build) -> float:
        gain = (plain.taken_branches() - build.taken_branches()) / (plain.taken_branches() - fresh.taken_branches())
        if (build.folder / "output").read_bytes() != (plain.folder / "output").read_bytes():
            sys.exit(f"{build.binary} gives other output than the build without a profile")
        return gain

    def salvage(recorded: Build) -> Build:
        return max((Build(args.new, recorded.sample_profile(), flags) for flags in (SALVAGE, UNUSED)), key=kept)

    builds = {
        "salvage": salvage(old),
        "ours": Build(args.new, ours(plain, old.branches, old)),
        "ours from the sample profile alone": Build(args.new, ours(plain, old.sample_profile())),
        "salvage in the loop": salvage(shipped),
        "ours in the loop": next_release(shipped, args.new),
    }
    latest = builds["ours in the loop"]
    for generation in range(2, args.generations + 1):
        latest = next_release(latest, args.new if generation % 2 else args.old)
        if generation % 2:
            builds[f"generation {generation}"] = latest
    print(f"a fresh profile saves {1 - fresh.taken_branches() / plain.taken_branches():.1%} of the taken branches")
    for name, build in builds.items():
        print(f"{name}: {kept(build):.3f}")
    compare_with_profgen(plain)
    if args.time:
        timed = {"no profile": plain, "salvage": builds["salvage"], "ours": builds["ours"], "fresh": fresh}
        print_times(list(timed), lambda name: timed[name].shell('workload "$out/binary" >/dev/null'), args.time)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("workdir", type=lambda path: Path(path).resolve())
    for positional in ("profmatch", "program", "old", "new"):
        parser.add_argument(positional)
    parser.add_argument("--flags", default="")
    parser.add_argument("--generations", type=int, default=1, help="of the loop, with the releases in turn")
    parser.add_argument("--time", type=int, metavar="ROUNDS")
    args = parser.parse_args()
    main()
