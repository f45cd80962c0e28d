#!/usr/bin/env python3
"""`profmatch run` on a fleet made of pairs of builds. Each build is a folder with `binary` and `profile.yaml`.

fleet.py scale PROFMATCH --pair OLD NEW... [--targets 1000]    threads, memory and reruns, on a quiet machine
fleet.py check PROFMATCH --pair OLD NEW...                     weights add up; threads and shards change no row

Needs DuckDB's Python package, and Linux.
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

DATE, NEXT_DATE = "2027-01-01", "2027-01-02"
COUNT = re.compile(rb"^    exec: +(\d+)|\bcnt: (\d+)|^ +events: +(\d+)", re.MULTILINE)


@dataclass
class Fleet:
    program: str
    pairs: list[list[Path]]
    scratch: Path

    def manifest(self, size: int) -> Path:
        targets = []
        for number in range(size):
            old, new = self.pairs[number % len(self.pairs)]
            inputs = {"binary": str(new / "binary"), "profile": str(old / "profile.yaml")}
            targets.append({"name": f"{number:05}-{old.name}", **inputs})
        path = self.scratch / f"fleet-{size}.yaml"
        path.write_text(json.dumps({"targets": targets}))
        return path

    def run(self, size: int, lake: str, *options: str, date: str = DATE) -> tuple[float, float]:
        """Wall seconds, and the peak megabytes of the coordinating process."""
        command = [self.program, "run", str(self.manifest(size)), "--out", str(self.scratch / lake), "--date", date]
        start, peak = time.perf_counter(), 0.0
        with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                peak = int(found[1]) / 1024 if found else peak
                time.sleep(0.02)
        if process.returncode:
            raise SystemExit(f"the run failed: {command}")
        return time.perf_counter() - start, peak

    def rows(self, lake: str, table: str) -> str:
        return f"'{self.scratch}/{lake}/{table}/dt={DATE}/data.parquet'"


def query(sql: str) -> list[tuple[Any, ...]]:
    return list(duckdb.execute(sql).fetchall())


def scale(fleet: Fleet, size: int) -> None:
    def measure(title: str, size: int, lake: str, *options: str, date: str = DATE) -> float:
        seconds, coordinator = fleet.run(size, lake, *options, date=date)
        [(worker,)] = query(f"SELECT max(peak_memory_bytes) / 2**20 FROM {fleet.rows(lake, 'targets')}")
        memory = f"coordinator {coordinator:4.0f} MB, largest worker {worker:4.0f} MB"
        print(f"{title:<20} {size:5} targets {seconds:8.2f} s, {memory}", flush=True)
        return seconds

    measure("--jobs 2", max(size // 10, 1), "tenth", "--no-cache", "--jobs", "2")
    one = measure("--jobs 1", size, "one", "--no-cache", "--jobs", "1")
    shutil.rmtree(fleet.scratch / "one")
    two = measure("--jobs 2", size, "two", "--no-cache", "--jobs", "2")
    files = max(len(list(folder.iterdir())) for folder in fleet.scratch.glob(f"two/[!_o]*/dt={DATE}"))
    rerun = measure("unchanged rerun", size, "two", "--jobs", "2")
    next_date = measure("unchanged, next date", size, "two", "--jobs", "2", date=NEXT_DATE)
    ratios = {"speedup": one / two, "rerun_share": rerun / two, "next_date_share": next_date / two}
    print(json.dumps({**{name: round(ratio, 3) for name, ratio in ratios.items()}, "files_per_table": files}))


def check(fleet: Fleet) -> None:
    size = len(fleet.pairs)
    fleet.run(size, "one", "--jobs", "1")
    fleet.run(size, "eight", "--jobs", "8")
    for shard in range(3):
        fleet.run(size, "sharded", "--shard", f"{shard}/3")
    publish = [fleet.program, "publish", str(fleet.scratch / "sharded"), "--date", DATE]
    subprocess.run(publish, check=True, stdout=subprocess.DEVNULL)

    faults = 0
    matches = f"(SELECT sum(weight) FROM {fleet.rows('one', 'function_matches')} m WHERE m.target = t.target)"
    buckets = "weight_exact + weight_matched + weight_weak + weight_dropped"
    columns = f"target, seconds, peak_memory_bytes >> 20, weight_total, {buckets}, {matches}"
    ledgers = query(f"SELECT {columns} FROM {fleet.rows('one', 'targets')} t ORDER BY target")
    for (old, _), (target, seconds, megabytes, *sums) in zip(fleet.pairs, ledgers, strict=True):
        counted = sum(int(b"".join(groups)) for groups in COUNT.findall((old / "profile.yaml").read_bytes()))
        faults += sums != [counted] * 3
        print(f"{target}: input {counted}; total, buckets, matches {sums}; {seconds:.2f} s, {megabytes} MB")

    stable = "COLUMNS(lambda name: name NOT IN ('run_id', 'seconds', 'peak_memory_bytes'))"
    for table in sorted(folder.parent.name for folder in fleet.scratch.glob(f"one/[!_or]*/dt={DATE}")):
        first, *others = (
            query(f"SELECT {stable} FROM {fleet.rows(lake, table)}") for lake in ("one", "eight", "sharded")
        )
        faults += any(rows != first for rows in others)
        print(f"{table}: {len(first)} rows; equal with --jobs 8 and in shards: {[rows == first for rows in others]}")
    for lake in ("eight", "sharded"):
        faults += subprocess.call(["diff", "-rq", fleet.scratch / "one/outputs", fleet.scratch / lake / "outputs"])
    raise SystemExit(f"{faults} checks failed" if faults else 0)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=["scale", "check"])
    parser.add_argument("profmatch")
    parser.add_argument("--pair", nargs=2, action="append", required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--targets", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        fleet = Fleet(args.profmatch, args.pair, Path(scratch))
        if args.mode == "scale":
            scale(fleet, args.targets)
        else:
            check(fleet)


if __name__ == "__main__":
    main()
