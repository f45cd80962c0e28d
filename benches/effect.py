#!/usr/bin/env python3
"""What repairs are worth beyond one score, on the corpus's real programs.

    benches/effect.py PROFMATCH CORPUS [branches|merge|round-trips]...

branches     optimises sqlite and luau with llvm-bolt from each kind of profile, runs them, and counts taken branches
merge        profiles two older builds of luau on one half of the workload each, and merges them onto the newest
round-trips  repairs back and forth between two builds, and scores the result against the profile it began as

Needs llvm-bolt-22, libbolt-22-dev and valgrind.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import BY_HASH, judge
from score import BOLT

RECIPES = Path(__file__).resolve().parent.parent / "datasets/corpus/programs"
CALLGRIND = ["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no", "--collect-jumps=yes"]
PROGRAMS = [("sqlite-3.45", "sqlite-3.50", "sqlite/workload.sql"), ("luau-663", "luau-702", "luau/workload.luau")]


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@dataclass
class Bench:
    profmatch: str
    corpus: Path
    scratch: Path

    def repair(self, profile: Path, old: str | None, new: str, name: str) -> Path:
        output = self.scratch / f"{name}.yaml"
        options = [f"--old-binary={self.corpus / old}/binary"] if old else []
        files = [f"--binary={self.corpus / new}/binary", f"--profile={profile}", f"--output={output}"]
        run(self.profmatch, "repair", *files, *options)
        return output

    def score(self, build: str, profile: Path) -> dict[str, float]:
        scores = judge(self.corpus / build).score(profile)
        return {key: scores[key] for key in ("gain_kept", "edge_error")}

    def taken_branches(self, binary: Path, workload: str) -> tuple[int, str]:
        """Jumps and calls taken in the whole process, since callgrind books some jumps as calls; and the output."""
        log = self.scratch / "callgrind.out"
        output = run(*CALLGRIND, f"--callgrind-out-file={log}", binary, RECIPES / workload)
        counts = re.findall(r"^(?:jump|jcnd|calls)=(\d+)", log.read_text(errors="replace"), re.MULTILINE)
        return sum(map(int, counts)), output

    def branches(self) -> None:
        for old, new, workload in PROGRAMS:
            binary, stale = self.corpus / new / "binary", self.corpus / old / "profile.yaml"
            profiles: dict[str, list[str | Path]] = {
                "fresh": [self.corpus / new / "profile.yaml"],
                "stale": [stale],
                "stale, llvm-bolt's matcher": [stale, *BY_HASH],
                "repaired": [self.repair(stale, None, new, "alone")],
                "repaired with the old binary": [self.repair(stale, old, new, "both")],
            }
            # Rewritten like the others but for the block order, so that callgrind sees the same functions in all.
            optimised, counts, outputs = self.scratch / "optimised", {}, set()
            for name, data in [("unoptimised", profiles["fresh"]), *profiles.items()]:
                order = "none" if name == "unoptimised" else "ext-tsp"
                options = [f"-reorder-blocks={order}", "-use-old-text", "-lite=0"]
                run(BOLT, binary, "-o", optimised, *options, "-data", *data)
                counts[name], output = self.taken_branches(optimised, workload)
                outputs.add(output)
            outputs.add(run(binary, RECIPES / workload))
            for name, count in counts.items():
                kept = (counts["unoptimised"] - count) / (counts["unoptimised"] - counts["fresh"])
                print(f"{new}, {name}: {count} taken, {kept:.3f} of the saving, same output: {len(outputs) == 1}")

    def merge(self) -> None:
        new, arguments = "luau-702", []
        whole = (RECIPES / "luau/workload.luau").read_text()
        # One half builds and sorts the points; the other skips the sort and does the work on strings.
        halves = {"luau-663": whole.partition("local text")[0], "luau-697": whole.replace("table.sort(points)", "")}
        for old, half in halves.items():
            workload, fdata = self.scratch / f"{old}.luau", self.scratch / f"{old}.fdata"
            workload.write_text(half)
            instrumented = self.scratch / "instrumented"
            run(BOLT, self.corpus / old / "binary", "-instrument", f"-instrumentation-file={fdata}", "-o", instrumented)
            run(instrumented, workload)
            print(f"{old} alone:", self.score(new, self.repair(fdata, old, new, old)))
            arguments += [f"--profile={fdata}", f"--old-binary={self.corpus / old}/binary"]
        merged = self.scratch / "merged.yaml"
        run(self.profmatch, "merge", f"--binary={self.corpus / new}/binary", f"--output={merged}", *arguments)
        print("merged:", self.score(new, merged))

    def round_trips(self) -> None:
        for old, new, _ in PROGRAMS:
            profile = self.corpus / old / "profile.yaml"
            for trip in range(1, 6):
                profile = self.repair(self.repair(profile, old, new, "there"), new, old, "back")
                if trip in (1, 5):
                    print(f"{old} after {2 * trip} repairs:", self.score(old, profile), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(sys.argv[1], Path(sys.argv[2]), Path(folder))
        for job in sys.argv[3:] or ["branches", "merge", "round-trips"]:
            getattr(bench, job.replace("-", "_"))()
