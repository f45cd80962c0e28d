#!/usr/bin/env python3
"""Count the branches that a program takes when clang lays it out from stale, repaired and fresh clusters.

    benches/propeller.py PROFMATCH WORK sqlite|luau [VARIANT...]

Builds and counts are kept in WORK and made again only when their clusters change. Needs clang-22, lld-22 and valgrind.
"""

import hashlib
import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path(__file__).resolve().parent.parent / "datasets/corpus"
# Valgrind 3.19 cannot read the DWARF 5 that clang writes.
CLANG = ["clang-22", "-O2", "-gdwarf-4", "-g1", "-ffunction-sections"]
BACK_END = ["-Xclang", "-disable-llvm-passes", "-fbasic-block-address-map", "-mllvm", "-emit-bb-hash"]
CALLGRIND = ["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no", "--collect-jumps=yes"]
CALLGRIND += ["--compress-pos=no", "--compress-strings=no"]
LUAU_PARTS = ["Common", "Ast", "Compiler", "CodeGen", "VM"]


@dataclass(frozen=True)
class Program:
    crate: str
    old: str
    new: str
    folder: str
    sources: list[str]
    driver: str
    workload: str
    flags: list[str]


PROGRAMS = {
    "sqlite": Program(
        "libsqlite3-sys", "0.28.0", "0.35.0", "sqlite3", ["sqlite3.c"], "driver.c", "workload.sql",
        ["-DSQLITE_ENABLE_FTS5", "-DSQLITE_ENABLE_RTREE", "-I."],
    ),
    "luau": Program(
        "luau0-src", "0.12.3", "0.17.1", "luau", [f"{part}/src/*.cpp" for part in LUAU_PARTS], "driver.cpp",
        "workload.luau", ["-std=c++17", "-DNDEBUG", "-IVM/src", *(f"-I{part}/include" for part in LUAU_PARTS)],
    ),
}  # fmt: skip


def run(*command: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stderr[-2000:]}")
    return done


@dataclass(frozen=True)
class Build:
    folder: Path

    @property
    def binary(self) -> Path:
        return self.folder / "binary"

    @property
    def profile(self) -> Path:
        return self.folder / "branches.txt"

    def taken(self) -> int:
        """Jumps and calls together, since callgrind books a jump into a cold piece as a call."""
        records = (line.split() for line in self.profile.read_text().splitlines())
        return sum(int(record[3]) for record in records if record[0] == "B" and record[1] != "X:0")

    def text(self, name: str) -> str:
        return (self.folder / name).read_text()


@dataclass(frozen=True)
class Bench:
    profmatch: Path
    recipe: Path
    work: Path
    program: Program

    def bitcode(self, version: str) -> list[Path]:
        """The optimised sources, so that each variant pays only for the back end."""
        folder = self.work / version / "bitcode"
        if not (folder / "done").exists():
            folder.mkdir(parents=True, exist_ok=True)
            script = 'shopt -s extglob; source "$0"; crate "$@"'
            fetch = run("bash", "-c", script, CORPUS / "steps/sources.sh", self.program.crate, version)
            root = Path(fetch.stdout.strip()) / self.program.folder
            sources = [path.relative_to(root) for pattern in self.program.sources for path in root.glob(pattern)]
            for source in [*sources, self.recipe / self.program.driver]:
                output = folder / f"{source.parts[0].strip('/')}-{source.stem}.bc"
                run(*CLANG, *self.program.flags, "-w", "-emit-llvm", "-c", source, "-o", output, cwd=root)
            (folder / "done").touch()
        return sorted(folder.glob("*.bc"))

    def build(self, version: str, clusters: Path | None = None, *, infer: bool = False) -> Build:
        """Compiles, links and profiles one variant. The symbol order is the file beside `clusters`, if any."""
        flags, link, name = [], [], "plain"
        if clusters:
            flags = [f"-fbasic-block-sections=list={clusters}"] + ["-mllvm", "-basic-block-section-match-infer"] * infer
            order = clusters.with_suffix(".order")
            link = [] if infer else [f"-Wl,--symbol-ordering-file={order}"]
            name = hashlib.sha256(clusters.read_bytes() + order.read_bytes() + bytes([infer])).hexdigest()[:12]
        build = Build(self.work / version / name)
        if build.profile.exists():
            return build
        build.folder.mkdir(parents=True, exist_ok=True)
        objects = {unit: build.folder / f"{unit.stem}.o" for unit in self.bitcode(version)}
        warnings = [run(*CLANG, *BACK_END, *flags, "-c", unit, "-o", out).stderr for unit, out in objects.items()]
        warnings += run(*CLANG, "-fuse-ld=lld", *link, *objects.values(), "-lstdc++", "-lm", "-o", build.binary).stderr
        (build.folder / "warnings").write_text("".join(warnings))
        trace = build.folder / "callgrind.out"
        output = run(*CALLGRIND, f"--callgrind-out-file={trace}", build.binary, self.recipe / self.program.workload)
        (build.folder / "output").write_text(output.stdout)
        build.profile.write_text(run(sys.executable, CORPUS / "tools/callgrind.py", trace, build.binary).stdout)
        for scratch in [trace, *objects.values()]:
            scratch.unlink()
        return build

    def clusters(self, name: str, *arguments: str | Path) -> Path:
        output = self.work / f"{name}.clusters"
        run(self.profmatch, "clusters", *arguments, "--output", output, "--output-order", output.with_suffix(".order"))
        return output


def main(bench: Bench, chosen: list[str]) -> None:
    version = bench.program.new
    old, new = bench.build(bench.program.old), bench.build(version)
    stale = bench.clusters("stale", "build", "--binary", old.binary, "--profile", old.profile)
    fresh = bench.clusters("fresh", "build", "--binary", new.binary, "--profile", new.profile)
    bare = bench.work / "bare.clusters"
    bare.write_text("".join(line for line in stale.read_text().splitlines(True) if line[0] not in "gh"))
    repair: list[str | Path] = ["repair", "--binary", new.binary, "--old-binary", old.binary]
    repair += ["--symbol-order", stale.with_suffix(".order"), "--clusters"]
    rebuild: list[str | Path] = ["build", "--binary", new.binary, "--old-binary", old.binary, "--profile", old.profile]
    variants: dict[str, Callable[[], Build]] = {
        "fresh": lambda: bench.build(version, fresh),
        "fresh_llvm": lambda: bench.build(version, fresh, infer=True),
        "stale": lambda: bench.build(version, stale),
        "stale_llvm": lambda: bench.build(version, stale, infer=True),
        "repaired": lambda: bench.build(version, bench.clusters("repaired", *repair, stale)),
        "repaired_without_counts": lambda: bench.build(version, bench.clusters("repaired_bare", *repair, bare)),
        "built_from_stale_profile": lambda: bench.build(version, bench.clusters("rebuilt", *rebuild)),
    }
    builds = {name: make() for name, make in variants.items() if not chosen or name in [*chosen, "fresh", "fresh_llvm"]}
    saving = new.taken() - min(builds["fresh"].taken(), builds["fresh_llvm"].taken())
    for name, build in {"none": new, **builds}.items():
        kept = round((new.taken() - build.taken()) / saving, 4)
        checks = {
            "warnings": build.text("warnings").count("warning"),
            "same_output": build.text("output") == new.text("output"),
        }
        print(json.dumps({"variant": name, "taken": build.taken(), "saving_kept": kept} | checks))


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[3] not in PROGRAMS:
        sys.exit(__doc__)
    profmatch, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    name = sys.argv[3]
    main(Bench(profmatch, CORPUS / "programs" / name, work / name, PROGRAMS[name]), sys.argv[4:])
