#!/usr/bin/env python3
"""Score a function order under the profile really measured on the binary, beside llvm-bolt's cdsort.

    benches/score_order.py OLD_BUILD NEW_BUILD [ORDER]

The builds are folders of the corpus; ORDER holds one BOLT function name a line. Functions are laid out whole, as a
linker would: the listed ones first, then the rest in their original order. Prints one JSON object with, for each order:

    far_calls   share of the true call count whose call site is 4 KiB or more from the callee
    hot_pages   4 KiB pages that hold 99.9% of the true execution
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bench import BY_HASH, Command
from score import BOLT

PAGE = 4096

Record = tuple[str, int, str, int, int]  # source, its offset, target, its offset, count


def sizes(binary: Path) -> dict[str, int]:
    """Function sizes in address order, under BOLT's names."""
    table = subprocess.check_output(["llvm-nm-22", "-S", "-n", "--defined-only", binary], text=True)
    seen: Counter[str] = Counter()
    found = {}
    for size, kind, name in re.findall(r"^\w+ (\w+) ([tTwW]) (.*)$", table, re.M):
        seen[name] += kind == "t"
        found[f"{name}/{seen[name]}" if kind == "t" else name] = int(size, 16)
    return found


def score(order: list[str], size: dict[str, int], records: list[Record]) -> dict[str, float]:
    start, end = {}, 0
    for name in dict.fromkeys([*order, *size]):
        if name in size:
            start[name], end = end, end + (size[name] + 15) // 16 * 16
    calls, far = 0, 0
    heat: Counter[int] = Counter()
    for source, offset, target, target_offset, count in records:
        if source in start:
            site = start[source] + offset
            heat[site // PAGE] += count
            if target != source and target_offset == 0 and target in start:
                calls += count
                far += count * (abs(site - start[target]) >= PAGE)
    pages, left = 0, 0.999 * heat.total()
    for _, count in heat.most_common():
        pages, left = pages + (left > 0), left - count
    return {"far_calls": round(far / calls, 4), "hot_pages": pages}


def cdsort(binary: Path, profile: Path, flags: Sequence[str] = ()) -> list[str]:
    with tempfile.NamedTemporaryFile("r") as order:
        command: Command = [BOLT, binary, "-data", profile, "-o", "/dev/null", "-reorder-functions=cdsort"]
        subprocess.run([*command, f"-generate-function-order={order.name}", *flags], capture_output=True, check=True)
        return order.read().split()


def main(old: Path, new: Path, ours: Path | None = None) -> None:
    fields = (line.split() for line in (new / "profile.fdata").read_text(errors="replace").splitlines())
    records = [(f[1], int(f[2], 16), f[4], int(f[5], 16), int(f[7])) for f in fields if len(f) == 8]
    orders = {
        "original": [],
        "bolt_stale": cdsort(new / "binary", old / "profile.yaml", BY_HASH),
        "bolt_fresh": cdsort(new / "binary", new / "profile.yaml"),
    }
    if ours:
        orders["ours"] = ours.read_text().split()
    size = sizes(new / "binary")
    print(json.dumps({name: score(order, size, records) for name, order in orders.items()}))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
