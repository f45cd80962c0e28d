"""callgrind.py OUTPUT OBJECT: one object's branches, as the text that `perf2bolt -pa` reads.

Run callgrind with --dump-instr=yes --dump-line=no --collect-jumps=yes --compress-pos=no --compress-strings=no.
"""

import sys
from collections import Counter
from collections.abc import Iterable

LONGEST_INSTRUCTION = 15


class Counts:
    """By address. None is a place in another object."""

    def __init__(self, lines: Iterable[str], name: str) -> None:
        self.executed: Counter[int] = Counter()
        self.leaving: Counter[int] = Counter()
        self.entering: Counter[int | None] = Counter()
        self.branches: Counter[tuple[int | None, int | None]] = Counter()
        inside, callee_inside, pending = False, None, None
        for line in lines:
            key, _, value = line.rstrip().partition("=")
            if key == "ob":
                inside = value.endswith(name)
            elif key == "cob":
                callee_inside = value.endswith(name)
            elif key in ("calls", "jump", "jcnd"):
                count, target = value.split()[:2]
                known = inside if key != "calls" or callee_inside is None else callee_inside
                pending = key == "calls", int(count.split("/")[0]), int(target, 16) if known else None
                callee_inside = None
            elif line.startswith("0x"):
                fields = line.split()
                if pending:
                    self.add_branch(int(fields[0], 16), inside, *pending)
                    pending = None
                elif inside:
                    self.executed[int(fields[0], 16)] += int(fields[1])

    def add_branch(self, address: int, inside: bool, is_call: bool, count: int, target: int | None) -> None:
        if inside and target == address and not is_call:
            # A rep prefix, not a branch.
            self.executed[address] -= count
            return
        self.branches[address if inside else None, target] += count
        self.entering[target] += count
        if inside and not is_call:
            self.leaving[address] += count

    def print_branches(self) -> None:
        for (source, target), count in self.branches.items():
            if count and (source or target):
                print("B", f"{source:x}" if source else "X:0", f"{target:x}" if target else "X:0", count, 0)

    def print_fall_throughs(self) -> None:
        addresses = sorted(self.executed)
        start, run = 0, 0
        for here, after in zip(addresses, addresses[1:] + [1 << 63], strict=False):
            falls = 0
            if after - here <= LONGEST_INSTRUCTION:
                falls = min(self.executed[here] - self.leaving[here], self.executed[after] - self.entering[after])
            if falls != run:
                if run > 0:
                    print(f"F {start:x} {here:x} {run}")
                start, run = here, falls


if __name__ == "__main__":
    with open(sys.argv[1], errors="replace") as output:
        counts = Counts(output, sys.argv[2])
    counts.print_branches()
    counts.print_fall_throughs()
