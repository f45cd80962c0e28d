#!/usr/bin/env python3
"""Time `profmatch repair` on generated programs of hard shapes, at one size and at ten times that.

    benches/match_scale.py PROFMATCH [SHAPE...]

A third of the profiled functions are renamed, and every other one of those is edited too. Each has its own entry
count, by which its new name is checked.
"""

import random
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import measure

OPERATIONS = [bytes.fromhex(code) for code in "01d8 29d8 31d8 21d8 09d8 d1e0 d1e8 f7d8 f7d0 ffc0 ffc8 0fc8".split()]
COMPARE, SKIP_ONE, RETURN, EDIT = b"\x3d", b"\x74\x02", b"\xc3", bytes.fromhex("0fafc3")
WORDS = "get set make find read write parse emit node table index value range block entry cache".split()


@dataclass(frozen=True)
class Shape:
    functions: int
    profiled: int
    namespaces: int = 2000
    branches: Callable[[random.Random], int] = lambda rng: rng.randrange(1, 6)
    identical: bool = False
    name_padding: int = 0


SHAPES = {
    "typical": Shape(2_000_000, 30_000),
    "one-bucket": Shape(2_000_000, 30_000, namespaces=1, branches=lambda _: 2),
    "identical-bodies": Shape(200_000, 30_000, branches=lambda _: 2, identical=True),
    "10-KB-names": Shape(20_000, 3_000, name_padding=10_000),
    "one-function": Shape(1, 1, branches=lambda _: 50_000),
}


def write_elf(path: Path, functions: list[tuple[str, bytes]]) -> None:
    base, text, symbols, names = 0x401000, bytearray(), bytearray(24), bytearray(b"\0.text\0.symtab\0.strtab\0")
    for name, code in functions:
        symbols += struct.pack("<IHHQQ", len(names), 0x12, 1, base + len(text), len(code))
        names += name.encode() + b"\0"
        text += code
    file, headers = bytearray(0x1000), bytearray(64)
    for label, kind, flags, link, content in [(1, 1, 6, 0, text), (7, 2, 0, 3, symbols), (15, 3, 0, 0, names)]:
        place = (base if flags else 0, len(file), len(content))
        headers += struct.pack("<IIQQQQIIQQ", label, kind, flags, *place, link, link > 0, 8, 8 * link)
        file += content + bytes(-len(content) % 8)
    file[:64] = struct.pack("<16sHHIQQQI6H", b"\x7fELF\2\1\1", 2, 62, 1, base, 64, len(file), 0, 64, 56, 1, 64, 4, 3)
    file[64:120] = struct.pack("<II6Q", 1, 5, 0, 0x400000, 0x400000, 0x1000 + len(text), 0x1000 + len(text), 0x1000)
    path.write_bytes(file + headers)


def generate(shape: Shape, tenths: int, folder: Path) -> dict[int, str]:
    """Writes `old`, `new` and `old.fdata`, and returns each renamed function's new name by its entry count."""
    rng, is_single = random.Random(1), shape.functions == 1
    count = max(1, shape.functions * tenths // 10)
    profiled = {index: rank for rank, index in enumerate(rng.sample(range(count), shape.profiled * tenths // 10 or 1))}
    old, new, records = [], [], []
    renamed: dict[int, str] = {}
    for index in range(count):
        space = f"space{index % shape.namespaces}"
        base = f"{'_'.join(rng.choices(WORDS, k=2))}_{'x' * shape.name_padding}{rng.getrandbits(32):08x}"
        body = random.Random(0) if shape.identical else rng
        branches = shape.branches(body) * tenths // 10 if is_single else shape.branches(body)
        # Each step is two operations, a compare, and a branch over one more operation: 13 bytes and two blocks.
        steps = [body.choices(OPERATIONS, k=3) for _ in range(branches)]
        code = b"".join(a + b + COMPARE + body.randbytes(4) + SKIP_ONE + c for a, b, c in steps) + RETURN
        rank = profiled.get(index)
        new_base = base + "_v2" if rank is not None and rank % 3 == 0 else base
        old_name, new_name = (f"_ZN{len(space)}{space}{len(name)}{name}Ev" for name in (base, new_base))
        old.append((old_name, code))
        new.append((new_name, EDIT + code if rank is not None and rank % 6 == 0 else code))
        if rank is not None:
            entries = 1000 + rank
            renamed |= {entries: new_name} if new_base != base else {}
            records.append(f"0 [unknown] 0 1 {old_name} 0 0 {entries}\n")
            for start in range(0, 13 * branches, 13):
                edges = [(9, 13, entries - 100), (9, 11, 100), (11, 13, 100)]
                records += [f"1 {old_name} {start + a:x} 1 {old_name} {start + b:x} 0 {n}\n" for a, b, n in edges]
    write_elf(folder / "old", old)
    write_elf(folder / "new", new)
    (folder / "old.fdata").write_text("".join(records))
    return renamed


def main(profmatch: str, names: list[str]) -> None:
    for name, tenths in ((name, tenths) for name in names for tenths in (1, 10)):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            renamed = generate(SHAPES[name], tenths, folder)
            convert = [f"--binary={folder}/old", f"--profile={folder}/old.fdata", f"--output={folder}/old.yaml"]
            subprocess.run([profmatch, "repair", *convert], check=True, capture_output=True)
            repair = [f"--binary={folder}/new", f"--profile={folder}/old.yaml", f"--output={folder}/new.yaml"]
            cost = measure([profmatch, "repair", *repair])
            entries = re.findall(r"- name: +(\S+)\n.*\n.*\n +exec: +(\d+)", (folder / "new.yaml").read_text())
            found = sum(renamed.get(int(count)) == function for function, count in entries)
            print(f"{name} at {tenths}/10: {cost}; {found} of {len(renamed)} renames found", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:] or list(SHAPES))
