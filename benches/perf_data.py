#!/usr/bin/env python3
"""Times profmatch and perf2bolt from one large perf.data with branch stacks to fdata, and compares their counts.

perf_data.py PROFMATCH BINARY SAMPLES [--megabytes N] [--perf2bolt PROGRAM]

SAMPLES is what datasets/corpus/tools/branch-sampler.c wrote for a run of BINARY. Its samples are repeated until the
file has its size, since machines without branch records cannot make one. Times and memory include the perf that
perf2bolt starts; of several processes, the peak is the largest one's.
"""

import argparse
import itertools
import re
import struct
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from measure import measure

PROCESS = 1000
MMAP2, COMM, SAMPLE, FINISHED_ROUND = 10, 3, 9, 68
IP, TID, TIME, PERIOD, BRANCH_STACK = 1, 2, 4, 256, 2048
PREDICTED = 2
SAMPLES_PER_ROUND = 600


def record(kind: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, 2, 8 + len(body)) + body


def mappings(text: str, binary: Path) -> bytes:
    records = record(COMM, struct.pack("<II", PROCESS, PROCESS) + binary.name.encode() + b"\0")
    for start, size, offset in re.findall(r"PERF_RECORD_MMAP2 .*\[(\w+)\((\w+)\) @ (\w+) ", text):
        place = struct.pack("<IIQQQ", PROCESS, PROCESS, int(start, 16), int(size, 16), int(offset, 16))
        records += record(MMAP2, place + struct.pack("<IIQQII", 8, 1, 7, 0, 5, 2) + bytes(binary.resolve()) + b"\0")
    return records


def branch_stacks(text: str) -> list[tuple[int, bytes]]:
    """Each with the address that its newest branch led to."""
    stacks = []
    for line in text.splitlines():
        if branches := [(int(start, 16), int(end, 16)) for start, end in re.findall(r"0x(\w+)/0x(\w+)/", line)]:
            packed = b"".join(struct.pack("<QQQ", *branch, PREDICTED) for branch in branches)
            stacks.append((branches[0][1], struct.pack("<Q", len(branches)) + packed))
    return stacks


def write_recording(path: Path, text: str, binary: Path, size: int) -> int:
    """Returns how many samples it has."""
    fields, flags = IP | TID | TIME | PERIOD | BRANCH_STACK, 1 << 5 | 1 << 8 | 1 << 9 | 1 << 23
    attribute = struct.pack("<IIQQQQQIIQQQ", 0, 112, 0, 100003, fields, 0, flags, 0, 0, 0, 0, 1 | 8).ljust(128, b"\0")
    samples = 0
    with path.open("wb") as file:
        file.write(bytes(104) + attribute + mappings(text, binary))
        for address, stack in itertools.cycle(branch_stacks(text)):
            samples += 1
            file.write(record(SAMPLE, struct.pack("<QIIQQ", address, PROCESS, PROCESS, 1000 * samples, 100003) + stack))
            if samples % SAMPLES_PER_ROUND == 0:
                file.write(record(FINISHED_ROUND, b""))
                if file.tell() >= size:
                    break
        data_size = file.tell() - 232
        file.seek(0)
        file.write(b"PERFILE2" + struct.pack("<6Q", 104, 128, 104, 128, 232, data_size))
    return samples


def counts(profmatch: str, binary: Path, fdata: Path) -> Counter[str]:
    """As placed on the binary's edges and calls, since fdata can spell one edge in several ways."""
    placed = fdata.with_name("placed.fdata")
    command = [profmatch, "repair", f"--binary={binary}", f"--profile={fdata}", f"--output={placed}"]
    subprocess.run(command, check=True, capture_output=True)
    return Counter({line.rsplit(" ", 2)[0]: int(line.split()[-1]) for line in placed.read_text().splitlines()})


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("profmatch")
    parser.add_argument("binary", type=Path)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--perf2bolt", default="perf2bolt-22")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        data, ours, theirs = (Path(name, file) for file in ("perf.data", "ours.fdata", "theirs.fdata"))
        samples = write_recording(data, args.samples.read_text(), args.binary, args.megabytes * 10**6)
        print(f"{data.stat().st_size / 1e6:.0f} MB, {samples} samples")
        repair = [args.profmatch, "repair", f"--binary={args.binary}", f"--profile={data}", f"--output={ours}"]
        print("profmatch:", measure(repair), flush=True)
        print(
            "perf2bolt:", measure([args.perf2bolt, str(args.binary), f"-p={data}", f"-o={theirs}", "-ignore-build-id"])
        )
        our_counts, their_counts = (counts(args.profmatch, args.binary, fdata) for fdata in (ours, theirs))
        shared = (our_counts & their_counts).total() / (our_counts | their_counts).total()
        print(f"{len(their_counts)} edges and calls; {shared:.4%} of their counts agree")


if __name__ == "__main__":
    main()
