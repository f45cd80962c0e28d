#!/usr/bin/env python3
"""Score inferred tail-call frames against the true stacks, beside llvm-profgen on the same samples.

    benches/score_stacks.py CASE_FOLDER STACKS

datasets/tails is such a case. STACKS is the output of `profmatch stacks --format samples`: line N is sample N, root
first, in the notation of the case's truth file (see the head of datasets/corpus/tools/branch-sampler.c), with [tail]
on each inferred tail-call frame and no inlined frames. llvm-profgen's answers come from the case's gaps.tsv; a case
without one gets no profgen figures.

A frame counts only in the right gap, that is, after the right call site and before the right function. Samples with an
external leaf or on a function's first instruction are left out, as llvm-profgen drops them. Prints one JSON object.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bench import rows

Gap = tuple[str, str, list[str]]  # call site, next surviving function, the tail frames between them


def gaps(stack: str) -> Iterator[Gap]:
    site = ""
    tails: list[str] = []
    for frame in stack.split(";"):
        if frame.endswith("[tail]"):
            tails.append(frame.removesuffix("[tail]"))
        else:
            yield site, frame.rpartition("+")[0], tails
            site, tails = frame, []


def placed(found: Iterable[Gap]) -> Counter[tuple[str, str, str]]:
    return Counter((site, function, frame) for site, function, tails in found for frame in tails)


def main(case: Path, stacks: Path) -> None:
    truth = subprocess.check_output(["zstd", "-dc", case / "truth.txt.zst"], text=True).splitlines()
    ours = stacks.read_text().splitlines()
    if len(ours) != len(truth):
        sys.exit(f"{len(ours)} stacks for {len(truth)} samples")
    answers = {
        (row["call_site"], row["next_function"]): [frame for frame in row["profgen_frames"].split(";") if frame != "-"]
        for row in (rows(case / "gaps.tsv") if (case / "gaps.tsv").exists() else [])
    }
    totals: Counter[str] = Counter()
    for true_stack, our_stack in zip(truth, ours, strict=True):
        if true_stack.endswith(("[external]", "+0x0")):
            continue
        wanted = placed(gaps(true_stack))
        tools = {"": placed(gaps(our_stack))}
        if answers:
            tools["profgen_"] = placed((site, to, answers.get((site, to), [])) for site, to, _ in gaps(true_stack))
        totals["missing"] += wanted.total()
        for prefix, inserted in tools.items():
            totals[prefix + "inserted"] += inserted.total()
            totals[prefix + "unrecovered"] += (wanted - inserted).total()
            totals[prefix + "wrong"] += (inserted - wanted).total()
    print(json.dumps(totals))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
