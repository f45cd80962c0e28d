#!/usr/bin/env python3
"""Checks that two builds of profmatch give the same results: for a change that should alter none.

    compare.py CORPUS BEFORE AFTER [--set SET...]

Each build runs every pair of the sets, alone and with the old binary, from YAML and from fdata. Output files are
compared by byte, and the lake's tables by row, in the columns that BEFORE has. Needs the `duckdb` package.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

DATE = "2027-01-01"
TABLES = ["targets", "function_matches", "block_matches", "functions", "call_arcs"]
UNREPEATABLE = ("run_id", "seconds", "memory", "_at", "output_path")


def targets(corpus: Path, sets: list[str]) -> list[dict[str, str]]:
    found = []
    for pair in csv.DictReader((corpus / "pairs.tsv").open(), delimiter="\t"):
        old, new = corpus / pair["old"], corpus / pair["new"]
        for profile in sorted(old.glob("profile.*")) if pair["set"] in sets else []:
            alone = {"name": pair["pair"] + profile.suffix, "binary": str(new / "binary"), "profile": str(profile)}
            found += [alone, alone | {"name": alone["name"] + ".old", "old_binary": str(old / "binary")}]
    return found


def differing_rows(before: Path, after: Path, table: str) -> list[str]:
    first, second = (duckdb.read_parquet(str(lake / table / f"dt={DATE}" / "data.parquet")) for lake in (before, after))
    columns = ", ".join(f'"{name}"' for name in first.columns if not any(part in name for part in UNREPEATABLE))
    first, second = first.project(columns), second.project(columns)
    differing = first.except_(second).union(second.except_(first))
    return [f"{table} of {target}" for (target,) in differing.project("target").distinct().fetchall()]


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("builds", nargs=2)
    parser.add_argument("--set", nargs="+", default=["main"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        manifest, before, after = (Path(folder) / name for name in ("fleet.yaml", "before", "after"))
        manifest.write_text(json.dumps({"targets": targets(args.corpus.resolve(), args.set)}))
        for build, lake in zip(args.builds, (before, after), strict=True):
            subprocess.run([build, "run", manifest, "--out", lake, "--date", DATE], capture_output=True, check=False)
        files = sorted(path.relative_to(before) for path in before.glob(f"outputs/dt={DATE}/*/*"))
        differing = [
            str(path)
            for path in files
            if not (after / path).exists() or (after / path).read_bytes() != (before / path).read_bytes()
        ]
        differing += [row for table in TABLES for row in differing_rows(before, after, table)]
    print(*differing, f"{len(files)} files and {len(TABLES)} tables compared, {len(differing)} differ", sep="\n")
    return bool(differing) or not files


if __name__ == "__main__":
    sys.exit(main())
