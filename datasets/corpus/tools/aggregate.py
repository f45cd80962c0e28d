"""Writes recorded branches as the text that `perf2bolt -pa` reads.

aggregate.py samples BINARY FILE...        from branch-sampler.c
aggregate.py traces BINARY NAME FILE...    from branch-tracer.c, which knows the binary as NAME
"""

import re
import struct
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

OUTSIDE = "X:0"
MAPPING = re.compile(r"\[(0x\w+)\((0x\w+)\) @ (\w+) ")

# A record with {} for its count, and the count.
Records = Iterator[tuple[str, int]]


def code_bias(binary: Path) -> int:
    """What turns a file offset in the code into an address."""
    with binary.open("rb") as elf:
        header = elf.read(4096)
    table, entries = struct.unpack_from("<Q", header, 32)[0], struct.unpack_from("<H", header, 56)[0]
    segments = [struct.unpack_from("<IIQQ", header, table + 56 * i) for i in range(entries)]
    (bias,) = {address - offset for kind, flags, offset, address in segments if kind == 1 and flags & 1}
    return int(bias)


def branch(source: str | None, start: str | None, end: str | None) -> str | None:
    """A taken branch, and the run from its target to the next one. None is a place outside the binary."""
    if start and end:
        return f"T {source or OUTSIDE} {start} {end} {{}}"
    if source or start:
        return f"B {source or OUTSIDE} {start or OUTSIDE} {{}} 0"
    return None


def traces(path: Path, bias: int, name: str) -> Records:
    for line in path.read_text().splitlines():
        is_return, count, *places = line.split()
        source, start, end = (
            f"{int(offset, 16) + bias:x}" if file == name else None
            for file, offset in zip(places[::2], places[1::2], strict=True)
        )
        if is_return == "1":
            # As if from outside: perf2bolt drops the edge after a call when the return is from the same function.
            record = f"r {start} {end} {{}}" if start and end else None
        else:
            record = branch(source, start, end)
        if record:
            yield record, int(count)


def samples(path: Path, bias: int) -> Records:
    text = path.read_text()
    low, size, offset = (int(field, 16) for field in MAPPING.findall(text)[0])

    def address(field: str) -> str | None:
        within = int(field, 16) - low
        return f"{within + offset + bias:x}" if 0 <= within < size else None

    for line in text.splitlines():
        if "/0x" not in line:
            continue
        # The newest branch comes first, and nothing is known of the run after it.
        end = None
        for entry in line.split():
            source, start = map(address, entry.split("/")[:2])
            if record := branch(source, start, end):
                yield record, 1
            end = source


if __name__ == "__main__":
    kind, binary, *files = sys.argv[1:]
    bias = code_bias(Path(binary))
    name = files.pop(0) if kind == "traces" else None
    counts: Counter[str] = Counter()
    for file in files:
        for record, count in traces(Path(file), bias, name) if name else samples(Path(file), bias):
            counts[record] += count
    for record, count in sorted(counts.items()):
        print(record.format(count))
