#!/usr/bin/env python3
"""How much faster CPython 3.14 gets from llvm-bolt, with profiles of 3.13 and of its own.

    benches/runtime.py WORKDIR PROFMATCH [ROUNDS]

Both releases are linked here, with relocations, from conda-forge's static libraries, which are compiled with PGO.
All but our repairs is cached in WORKDIR. Needs micromamba, valgrind, binutils, clang-22, lld-22, bolt-22
and libbolt-22-dev.
"""

import os
import subprocess
import sys
from pathlib import Path

from bench import BY_HASH
from interleave import misses, print_times
from score import BOLT

WORKLOAD = Path(__file__).resolve().parent.parent / "datasets/corpus/programs/python/workload.py"
OLD, NEW = "3.13.12", "3.14.3"
MAIN = """int Py_BytesMain(int, char **);
int main(int argc, char **argv) { return Py_BytesMain(argc, argv); }
/* Only the old glibc that it was compiled against has this. */
void nothing(void) __asm__("__warn_memset_zero_len");
void nothing(void) {}
"""
REPEAT = "import runpy, sys\nfor _ in range(10): runpy.run_path(sys.argv[1], run_name='__main__')"
# llvm-bolt cannot move code with computed gotos, and CPython's own build skips these too.
SKIP = "-skip-funcs=_PyEval_EvalFrameDefault.*,sre_ucs._match.*"
OPTIMISE = ["-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions", "-split-all-cold", SKIP]


def call(*command: str | Path, text: str | None = None, home: Path | None = None) -> str:
    done = subprocess.run(command, input=text, env=environment(home), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr[-1000:]}")
    return done.stdout


def environment(home: Path | None) -> dict[str, str]:
    return dict(os.environ, PYTHONHASHSEED="0", PYTHONHOME=str(home)) if home else dict(os.environ)


def release(work: Path, version: str) -> Path:
    """An installation, with `linked` and its profile."""
    home = work / version
    if not (home / "profile.yaml").exists():
        if not home.exists():
            call("micromamba", "create", "-y", "-p", home, "-c", "conda-forge", f"libpython-static={version}")
        (library,) = home.glob("lib/libpython*.nolto.a")
        whole = ["-Wl,--whole-archive", str(library), "-Wl,--no-whole-archive"]
        flags = ["-no-pie", "-fuse-ld=lld", "-Wl,--emit-relocs,--export-dynamic", "-lm"]
        call("clang-22", "-xc", "-", "-xnone", *whole, *flags, "-o", home / "linked", text=MAIN)
        call("objcopy", "--strip-debug", "--keep-file-symbols", home / "linked", home / "without-dwarf")
        counts = f"-instrumentation-file={home}/profile.fdata"
        call(BOLT, home / "without-dwarf", "-instrument", counts, SKIP, "-o", home / "counting")
        call(home / "counting", "-SBP", WORKLOAD, home=home)
        call(
            BOLT, home / "without-dwarf", "-data", home / "profile.fdata", "-w", home / "profile.yaml", "-o", os.devnull
        )
    return home


def main(work: Path, profmatch: str, rounds: int) -> None:
    old, new = release(work, OLD), release(work, NEW)
    repair: list[str | Path] = [
        profmatch,
        "repair",
        "--binary",
        new / "without-dwarf",
        "--profile",
        old / "profile.yaml",
    ]
    call(*repair, "--output", work / "repaired.yaml")
    profiles: dict[str, list[str | Path]] = {
        "no-profile": [],
        "stale": ["-data", old / "profile.yaml", *BY_HASH],
        "repaired": ["-data", work / "repaired.yaml"],
        "fresh": ["-data", new / "profile.yaml"],
    }
    for name, flags in profiles.items():
        if name == "repaired" or not (work / name).exists():
            call(BOLT, new / "without-dwarf", *flags, *OPTIMISE, "-o", work / name)

    def run(name: str) -> str:
        return call(work / name, "-SBP", "-c", REPEAT, WORKLOAD, home=new)

    if len(set(map(run, profiles))) > 1:
        sys.exit("the builds give different output")
    print_times(list(profiles), run, rounds)
    for name in profiles:
        print(name, misses([str(work / name), "-SBP", str(WORKLOAD)], environment(new)), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 40)
