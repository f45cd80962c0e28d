#!/usr/bin/env python3
"""Score a profile for a binary against the profile really measured on that binary.

    benches/score.py BINARY TRUTH.yaml CANDIDATE [LLVM-BOLT FLAGS...]

Stock llvm-bolt 22 loads the candidate (YAML or fdata) and lays the blocks out, so only what the
optimiser accepts counts. Give no flags for a repaired profile; give -infer-stale-profile and
friends to score llvm-bolt's own matcher on a stale one. Prints one JSON object:

    gain_kept    taken branches that the layout saves under the true counts, as a share of what
                 the true profile's layout saves; 1 is as good as fresh, below 0 is harm
    edge_error   1 - overlap of the normalised branch and call counts
    missed_hot   share of the true count on edges that the candidate calls cold
    false_hot    edges that the candidate calls hot and that never ran, per edge that ran
    rejected     functions that llvm-bolt finds stale, plus profile entries that it ignores

llvm-bolt neither instruments nor lays out a non-simple function, so one without true counts is not scored.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BOLT = "llvm-bolt-22"
HEADING = re.compile(r'Binary Function "(.*?)(?:\(\*\d+\))?" after (.*?) \{')
CALL = re.compile(r"off: (\w+), fid: (\d+),(?: disc: \d+,)? cnt: (\d+)")
BRANCH = re.compile(r"bid: (\d+), cnt: (\d+)")
REJECTED = re.compile(r"profile for (\d+) objects was ignored|(\d+) \(\S+ of all profiled\) functions? ha\w+ invalid")

Branch = tuple[str, int, int]  # function, block, successor
Call = tuple[str, int, str, str]  # function, block, offset, callee
Orders = dict[str, list[int]]


def read_counts(path: str) -> tuple[Counter[Branch], Counter[Call]]:
    branches: Counter[Branch] = Counter()
    calls: Counter[Call] = Counter()
    with open(path, errors="replace") as lines:
        for line in lines:
            key, _, value = line.strip().partition(":")
            if key == "- name":
                function = value.strip().strip("'\"")
            elif key == "- bid":
                block = int(value)
            elif key == "succ":
                for target, count in BRANCH.findall(value):
                    branches[function, block, int(target)] += int(count)
            elif key == "calls":
                for offset, callee, count in CALL.findall(value):
                    calls[function, block, offset, callee] += int(count)
    return +branches, +calls


@dataclass
class Optimised:
    """What llvm-bolt makes of a profile."""

    branches: Counter[Branch]
    calls: Counter[Call]
    orders: Orders
    rejected: int
    non_simple: set[str]

    def edges(self) -> dict[Branch | Call, int]:
        return dict([*self.branches.items(), *self.calls.items()])


def optimise(binary: str | Path, profile: str | Path, flags: Sequence[str] = ()) -> Optimised:
    with tempfile.NamedTemporaryFile(suffix=".yaml") as accepted, tempfile.NamedTemporaryFile() as log:
        command = [BOLT, binary, "-data", profile, "-w", accepted.name, "-o", "/dev/null"]
        command += ["-reorder-blocks=ext-tsp", "-print-cfg", "-print-reordered", "-print-dyno-stats-only", *flags]
        bolt = subprocess.run(command, stdout=log, stderr=subprocess.PIPE, text=True, errors="replace")
        if bolt.returncode:
            raise RuntimeError(f"llvm-bolt failed on {profile}: {bolt.stderr[-300:]}")
        grep = ["grep", "-aE", "^(Binary Function|  BB Layout|  IsSimple +: 0|BOLT-)", log.name]
        report = subprocess.run(grep, capture_output=True, text=True, errors="replace").stdout
        branches, calls = read_counts(accepted.name)
    before: dict[str, list[str]] = {}
    after: dict[str, list[str]] = {}
    non_simple = set()
    for line in report.splitlines():
        if line.startswith("Binary Function"):
            function, stage = HEADING.findall(line)[0]
        elif line.startswith("  IsSimple") and stage == "building cfg":
            non_simple.add(function)
        elif line.startswith("  BB Layout"):
            labels = line.partition(":")[2].replace(",", " ").split()
            (before if stage == "building cfg" else after)[function] = labels
    rejected = sum(int(ignored or stale) for ignored, stale in REJECTED.findall(report + bolt.stderr))
    orders = {}
    for function, labels in after.items():
        index = {label: i for i, label in enumerate(before[function])}
        orders[function] = [index[label] for label in labels if label in index]
    return Optimised(branches, calls, orders, rejected, non_simple)


def taken_branches(branches: Counter[Branch], orders: Orders) -> int:
    """The count on edges that do not fall through, looking past the empty blocks that llvm-bolt removes."""
    places = {function: {block: i for i, block in enumerate(order)} for function, order in orders.items()}
    successor = {(function, block): target for function, block, target in branches}
    taken = 0
    for (function, block, target), count in branches.items():
        place = places.get(function)
        if place is None or block not in place:
            continue
        for _ in range(8):
            if target not in place:
                target = successor.get((function, target), -1)
        taken += count * (place.get(target) != place[block] + 1)
    return taken


class Judge:
    def __init__(self, binary: str | Path, truth: str | Path) -> None:
        fresh = optimise(binary, truth)
        self.binary, self.branches, self.edges = binary, fresh.branches, fresh.edges()
        self.original = {function: sorted(order) for function, order in fresh.orders.items()}
        self.taken_before = taken_branches(self.branches, self.original)
        self.taken_fresh = taken_branches(self.branches, fresh.orders)

    def score(self, profile: str | Path, flags: Sequence[str] = ()) -> dict[str, float]:
        made, truth = optimise(self.binary, profile, flags), self.edges
        unobserved = made.non_simple - {edge[0] for edge in truth}
        edges = Counter({edge: count for edge, count in made.edges().items() if edge[0] not in unobserved})
        total, true_total = sum(edges.values()) or 1, sum(truth.values())
        taken = taken_branches(self.branches, {f: made.orders.get(f, order) for f, order in self.original.items()})
        return {
            "gain_kept": round((self.taken_before - taken) / (self.taken_before - self.taken_fresh), 4),
            "edge_error": abs(round(1 - sum(min(n / true_total, edges[e] / total) for e, n in truth.items()), 4)),
            "missed_hot": round(sum(n for e, n in truth.items() if e not in edges) / true_total, 4),
            "false_hot": round(sum(e not in truth for e in edges) / len(truth), 4),
            "rejected": made.rejected,
        }


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    print(json.dumps(Judge(sys.argv[1], sys.argv[2]).score(sys.argv[3], sys.argv[4:])))
