#!/usr/bin/env python3
"""How long the report of a large fleet takes to write, and to open and filter in Chromium.

report_scale.py PROFMATCH [--targets 20000] [--dates 30]

The lake is made from the demo's rows. Every target gets 20 lost and weak functions with names of its own, and every
tenth one fails. Needs DuckDB's Python package and chromium.
"""

import argparse
import datetime
import os
import re
import subprocess
import tempfile
from pathlib import Path

import duckdb
from measure import measure

FIRST_DATE = datetime.date(2026, 11, 1)
DRIVER = """<script>
const times = [];
const time = (step, act) => {
  const start = act ? performance.now() : 0;
  act?.();
  document.body.offsetHeight;
  times.push(`${step} ${Math.round(performance.now() - start)} ms`);
};
const type = (name, value) => () =>
  Object.assign(find(`[name="${name}"]`), { value }).dispatchEvent(new Event("input", { bubbles: true }));
time("open");
time("first letter", type("q", "f"));
time("a function", type("q", "function_7_of_1999"));
time("clear", type("q", ""));
time("a label", type("label.team", "team7"));
time("clear", type("label.team", ""));
time("sort by name", () => find("#fleet th").click());
time("open a target", () => find("tr.target").click());
document.documentElement.innerHTML = `<title>${times.join(", ")}</title>`;
</script>"""


def multiply(lake: Path, targets: int, dates: int) -> None:
    def rows(table: str) -> str:
        path = lake / table / f"dt={FIRST_DATE}/data.parquet"
        return f"(FROM read_parquet('{path}', hive_partitioning = false) LIMIT 1)"

    for table in ["targets", "function_matches", "runs"]:
        duckdb.execute(f"CREATE OR REPLACE TABLE {table} AS {rows(table)}")

    def write(table: str, night: int, query: str) -> None:
        folder = lake / table / f"dt={FIRST_DATE + datetime.timedelta(night)}"
        folder.mkdir(exist_ok=True)
        duckdb.execute(f"COPY ({query}) TO '{folder}/data.parquet' (COMPRESSION zstd)")

    fleet = f"range({targets}) fleet(n)"
    for night in range(dates):
        columns = f"""'service-' || n AS target, (n % 997)::DOUBLE AS service_weight, n % 10 = 0 AS held,
            if(n % 10 = 0, 'failed', 'ok') AS status, hash(n, {night}) % 1000 / 7000 AS expected_loss,
            MAP {{'team': 'team' || n % 40}} AS labels"""
        write("targets", night, f"SELECT targets.* REPLACE ({columns}) FROM targets, {fleet} ORDER BY 1")
        write("runs", night, "FROM runs")
    columns = """'service-' || n AS target, 'fleet::Shard::function_' || f || '_of_' || n || '(int)' AS demangled_name,
        f % 2 * f AS weight_dropped, (1 - f % 2) * f AS weight_weak"""
    matches = f"SELECT m.* REPLACE ({columns}) FROM function_matches m, {fleet}, range(1, 21) r(f) ORDER BY 1"
    write("function_matches", dates - 1, matches)


def browse(page: Path) -> str:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
    command = ["chromium", "--headless", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND", *quiet]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [
        f"--user-data-dir={page.parent}/browser",
        "--window-size=1280,800",
    ]
    dom = subprocess.run([*command, "--dump-dom", str(page)], capture_output=True, text=True, check=True).stdout
    return str(re.findall("<title>(.*)</title>", dom)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("profmatch")
    parser.add_argument("--targets", type=int, default=20000)
    parser.add_argument("--dates", type=int, default=30)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lake, page = Path(scratch, "lake"), Path(scratch, "report.html")
        manifest = Path(__file__).parent.parent / "datasets/demo/fleet.yaml"
        measure([args.profmatch, "run", str(manifest), "--out", str(lake), "--date", str(FIRST_DATE)])
        multiply(lake, args.targets, args.dates)
        written = measure([args.profmatch, "report", str(lake), "--output", str(page)])
        print(f"report: {written}; the page has {page.stat().st_size / 1e6:.1f} MB")
        page.write_text(page.read_text() + DRIVER)
        for _ in range(3):
            print(browse(page))


if __name__ == "__main__":
    main()
