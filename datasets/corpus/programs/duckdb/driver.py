"""Runs a SQL script three times on one thread. {out} in it is a folder for its files."""

import sys
from pathlib import Path

import duckdb

database = duckdb.connect(config={"threads": 1})
script = Path(sys.argv[1]).read_text().format(out=Path.cwd())
for _ in range(3):
    for statement in script.split(";"):
        database.execute(statement)
