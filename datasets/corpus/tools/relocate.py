"""relocate.py IN OUT: makes a position-independent x86-64 binary look, to llvm-bolt, as if linked with --emit-relocs.

Without relocations llvm-bolt builds no CFG for a function that has a `.cold` piece, which is much of what GCC's
programs run. In position-independent code it needs them only to tell where a jump table ends, so this appends a
.rela.rodata with the tables' entries, and a .rela.text that says nothing. No loaded byte changes but the ELF header's
section table fields. The result is for reading profiles and laying blocks out: do not run what llvm-bolt writes of it.
"""

import bisect
import re
import struct
import sys
from pathlib import Path

SECTION, RELOCATION = struct.Struct("<IIQQQQIIQQ"), struct.Struct("<QIIq")
ADDRESS, OFFSET, SIZE, LINK = 3, 4, 5, 6
ET_DYN, STT_FUNC, SHT_RELA, SHF_INFO_LINK, R_X86_64_NONE, R_X86_64_PC32 = 3, 2, 4, 0x40, 0, 2
RIP_RELATIVE_LEA = re.compile(rb"(?=[\x48\x4c]\x8d[\x05\x0d\x15\x1d\x25\x2d\x35\x3d](....))", re.S)


def string(strings: bytes, at: int) -> bytes:
    return strings[at : strings.index(0, at)]


class Elf:
    def __init__(self, path: Path) -> None:
        self.data = bytearray(path.read_bytes())
        (table,) = struct.unpack_from("<Q", self.data, 40)
        count, self.names = struct.unpack_from("<HH", self.data, 60)
        self.sections = [list(SECTION.unpack_from(self.data, table + SECTION.size * i)) for i in range(count)]
        self.index = {string(self.content(self.names), section[0]): i for i, section in enumerate(self.sections)}

    def content(self, section: int) -> bytes:
        start = self.sections[section][OFFSET]
        return bytes(self.data[start : start + self.sections[section][SIZE]])

    def append(self, blob: bytes) -> list[int]:
        """Returns its offset and size."""
        self.data.extend(bytes(-len(self.data) % 8) + blob)
        return [len(self.data) - len(blob), len(blob)]

    def add_relocations(self, by_section: dict[bytes, bytes]) -> None:
        names = self.content(self.names)
        for name, entries in by_section.items():
            links = self.index[b".symtab"], self.index[name]
            self.sections.append(
                [len(names), SHT_RELA, SHF_INFO_LINK, 0, *self.append(entries), *links, 8, RELOCATION.size]
            )
            names += b".rela" + name + b"\0"
        self.sections[self.names][OFFSET : SIZE + 1] = self.append(names)
        table, _ = self.append(b"".join(SECTION.pack(*section) for section in self.sections))
        struct.pack_into("<Q", self.data, 40, table)
        struct.pack_into("<H", self.data, 60, len(self.sections))


def jump_table_relocations(elf: Elf) -> bytes:
    text, rodata, symtab = (elf.index[name] for name in (b".text", b".rodata", b".symtab"))
    strings = elf.content(elf.sections[symtab][LINK])
    # By address: size, symbol number, and the names that it shares with its `.cold` piece.
    functions: dict[int, tuple[int, int, set[bytes]]] = {}
    for number, (name, info, _, section, at, size) in enumerate(struct.iter_unpack("<IBBHQQ", elf.content(symtab))):
        if info & 15 == STT_FUNC and section == text and size:
            parent = re.sub(rb"\.cold(\.\d+)?$", b"", string(strings, name))
            functions.setdefault(at, (size, number, set()))[2].add(parent)
    starts = sorted(functions)

    def start_before(address: int) -> int:
        return starts[bisect.bisect(starts, address) - 1]

    def family(address: int) -> set[bytes]:
        start = start_before(address)
        return functions[start][2] if start <= address < start + functions[start][0] else set()

    users: dict[int, list[int]] = {}
    for lea in RIP_RELATIVE_LEA.finditer(elf.content(text)):
        at = elf.sections[text][ADDRESS] + lea.start()
        users.setdefault(at + 7 + int.from_bytes(lea[1], "little", signed=True), []).append(at)

    data, base = elf.content(rodata), elf.sections[rodata][ADDRESS]
    relocations = bytearray()
    for table in sorted(address for address in users if base <= address < base + len(data) and address % 4 == 0):
        owners = {name for user in users[table] for name in family(user)}
        for entry in range(table, base + len(data) - 3, 4):
            (value,) = struct.unpack_from("<i", data, entry - base)
            # A case that cannot be reached may point just past its function.
            if entry > table and entry in users or not owners & (family(table + value) | family(table + value - 1)):
                break
            function = start_before(table + value)
            relocations += RELOCATION.pack(entry, R_X86_64_PC32, functions[function][1], entry + value - function)
    return bytes(relocations)


if __name__ == "__main__":
    elf = Elf(Path(sys.argv[1]))
    if elf.data[16] != ET_DYN or b".rela.text" in elf.index:
        sys.exit(f"{sys.argv[1]} is not position-independent, or has relocations")
    nothing = RELOCATION.pack(elf.sections[elf.index[b".text"]][ADDRESS], R_X86_64_NONE, 0, 0)
    elf.add_relocations({b".text": nothing, b".rodata": jump_table_relocations(elf)})
    Path(sys.argv[2]).write_bytes(elf.data)
