#!/usr/bin/env python3
"""Compare profmatch with llvm-bolt 22 on a corpus made by datasets/corpus/build.sh.

    benches/bench.py accuracy CORPUS PROFMATCH [--old-binary] [--fdata] [--quick] [--held-out DIR]
    benches/bench.py speed    CORPUS PROFMATCH [--old-binary]
    benches/bench.py hashes   CORPUS PROFMATCH
    benches/bench.py baseline CORPUS           (prints baseline.tsv: llvm-bolt's own scores)

Each takes the pairs of the sets in pairs.tsv that --set names (main by default), or else those that --pairs names.
The last line is the summary, as JSON. --quick scores with `profmatch evaluate`, for tuning; figures to report come
from llvm-bolt. --held-out takes the folder of `profmatch train`, and repairs each pair with a model that did not see
its program. A repair that writes nothing scores as no profile: a gain of 0.
"""

import argparse
import csv
import io
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from score import BOLT, Judge

INFER = ["-infer-stale-profile"]
BY_HASH = INFER + ["-match-profile-with-function-hash"]
EVERYTHING = BY_HASH + ["-match-with-call-graph", "-name-similarity-function-matching-threshold=20"]
MATCHERS = {"plain": [], "infer": INFER, "infer+hash": BY_HASH, "infer+all": EVERYTHING}

Command = list[str | Path]
Result = dict[str, Any]


@dataclass(frozen=True)
class Pair:
    name: str
    old: Path
    new: Path
    set: str
    program: str

    def old_profile(self, fdata: bool = False) -> Path:
        yaml = self.old / "profile.yaml"
        return yaml if yaml.exists() and not fdata else yaml.with_suffix(".fdata")


def rows(path: Path) -> list[dict[str, str]]:
    with path.open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


@cache
def judge(build: Path) -> Judge:
    return Judge(build / "binary", build / "profile.yaml")


def repair_command(args: argparse.Namespace, pair: Pair, output: Path) -> Command:
    command: Command = [args.profmatch, "repair", "--binary", pair.new / "binary", "--output", output]
    command += ["--profile", pair.old_profile(args.fdata)]
    if args.old_binary:
        command += ["--old-binary", pair.old / "binary"]
    if args.held_out:
        command += ["--model", args.held_out / f"{pair.program}.yaml"]
    return command


def repair(args: argparse.Namespace, pair: Pair, output: Path) -> tuple[float, float]:
    """Run one repair, with no cache to draw on; returns wall seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(repair_command(args, pair, output), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"profmatch failed on {pair.name}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def score_repair(args: argparse.Namespace, pair: Pair, output: Path) -> Result:
    output.unlink(missing_ok=True)
    done = subprocess.run([*repair_command(args, pair, output), "--summary", "json"], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"profmatch exited with {done.returncode} on {pair.name}")
    summary = json.loads(done.stdout or "{}")
    said = {"verdict": summary.get("verdict"), "expected_loss": round(summary.get("expected_loss", 1), 4)}
    if not output.exists():
        nothing = {"gain_kept": 0, "edge_error": 1, "false_hot": 0, "rejected": 0, "rejected_share": 0}
        return nothing | {"written": False} | said
    if args.quick:
        command: Command = [args.profmatch, "evaluate", "--binary", pair.new / "binary", "--format", "json"]
        command += ["--truth", pair.new / "profile.yaml", "--profile", output]
        ours = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        score = {key: round(ours[key], 4) for key in ("gain_kept", "edge_error", "missed_hot", "false_hot", "rejected")}
    else:
        score = judge(pair.new).score(output)
    if not args.fdata:
        score["rejected_share"] = round(score["rejected"] / output.read_text(errors="replace").count("- name:"), 4)
    return score | said


def bolt_until_written(pair: Pair, flags: list[str], scratch: Path) -> tuple[float, float]:
    """llvm-bolt's best case: it is stopped once it has written the profile, before any optimisation."""
    pipe = scratch / "pipe"
    os.mkfifo(pipe)
    command: Command = [BOLT, pair.new / "binary", "-data", pair.old / "profile.yaml", "-w", pipe, "-o", "/dev/null"]
    start = time.perf_counter()
    bolt = subprocess.Popen([*command, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    subprocess.run(["cat", pipe], stdout=subprocess.DEVNULL, check=True, timeout=900)
    seconds = time.perf_counter() - start
    os.kill(bolt.pid, 9)
    pipe.unlink()
    return seconds, os.wait4(bolt.pid, 0)[2].ru_maxrss / 1024


def baseline(args: argparse.Namespace, pairs: list[Pair], scratch: Path) -> None:
    print("pair\tmatcher\tgain_kept\tedge_error\tmissed_hot\tfalse_hot")
    for pair in pairs:
        scorer, profile = judge(pair.new), pair.old_profile()
        for matcher, flags in MATCHERS.items():
            # fdata has no stale matching, and the last matcher takes hours on a large program.
            if flags and profile.suffix == ".fdata" or flags == EVERYTHING and pair.set == "large":
                continue
            try:
                score = scorer.score(profile, flags)
            except RuntimeError as crash:
                print(crash, file=sys.stderr)
                continue
            print(pair.name, matcher, *list(score.values())[:4], sep="\t", flush=True)


def is_calibrated(result: Result) -> bool:
    low, high = sorted([result["expected_loss"], min(result["loss"], 1)])
    return bool(high - low <= 0.03 or high <= 2 * low)


def accuracy(args: argparse.Namespace, pairs: list[Pair], scratch: Path) -> None:
    """Our loss as a share of llvm-bolt's, which gets its best set of flags for each pair and measure.

    loss_ratio is a geometric mean, which easy pairs flatter; pooled_loss_ratio is all our loss over all of llvm-bolt's.
    worst_loss_ratio leaves out pairs where both lose under 0.02. calibrated is the share of pairs whose expected_loss
    is within 0.03, or a factor of 2, of the real loss. false_hot_ratio only guards against calling everything hot, so
    it is taken against llvm-bolt's highest row.
    """
    theirs = rows(args.corpus / "baseline.tsv")
    results: list[Result] = []
    for pair in pairs:
        ours = score_repair(args, pair, scratch / ("out.fdata" if args.fdata else "out.yaml"))
        bolt = [row for row in theirs if row["pair"] == pair.name]
        if not bolt:
            raise SystemExit(f"{args.corpus / 'baseline.tsv'} has no row for {pair.name}: run `bench.py baseline`")
        best_gain = max(float(row["gain_kept"]) for row in bolt)
        best_error = min(float(row["edge_error"]) for row in bolt)
        # The floor keeps one perfect pair from deciding the geometric mean. A gain of 1.0000 is only that when rounded.
        ours["loss_ratio"] = round(max((1 - ours["gain_kept"]) / (1 - best_gain or 0.0001), 0.05), 3)
        ours["error_ratio"] = round(max(ours["edge_error"] / max(best_error, 0.00005), 0.05), 3)
        ours["false_hot_ratio"] = round(ours["false_hot"] / max(*(float(row["false_hot"]) for row in bolt), 0.001), 3)
        print(pair.name, ours, f"llvm-bolt: gain_kept {best_gain}, edge_error {best_error}", flush=True)
        results.append(ours | {"loss": max(1 - ours["gain_kept"], 0), "their_loss": 1 - best_gain})

    def each(key: str, among: list[Result] = results) -> list[float]:
        return [result[key] for result in among if key in result]

    telling = [result for result in results if max(result["loss"], result["their_loss"]) >= 0.02]
    called_good = [result for result in results if result["verdict"] in ("fresh", "repaired")]
    summary = {
        "loss_ratio": statistics.geometric_mean(each("loss_ratio")),
        "error_ratio": statistics.geometric_mean(each("error_ratio")),
        "pooled_loss_ratio": sum(each("loss")) / sum(each("their_loss")),
        "mean_gain_kept": statistics.mean(each("gain_kept")),
        "calibrated": statistics.mean(map(is_calibrated, results)),
        "worst_gain_kept": min(each("gain_kept")),
        "worst_loss_ratio": max(each("loss_ratio", telling), default=0),
        "worst_loss_called_good": max(each("loss", called_good), default=0),
        "worst_false_hot_ratio": max(each("false_hot_ratio")),
        "worst_rejected_share": max(each("rejected_share"), default=0),
    }
    print(json.dumps({key: round(value, 3) for key, value in summary.items()}))


def speed(args: argparse.Namespace, pairs: list[Pair], scratch: Path) -> None:
    """Medians of three interleaved runs. llvm-bolt runs with -infer-stale-profile alone, its fastest useful mode."""
    speedups, memory_ratios = [], []
    for pair in pairs:
        runs = [
            (*repair(args, pair, scratch / "out.yaml"), *bolt_until_written(pair, INFER, scratch)) for _ in range(3)
        ]
        ours, our_memory, theirs, their_memory = map(statistics.median, zip(*runs, strict=True))
        peer = f"llvm-bolt {theirs:.3f} s, {their_memory:.0f} MB"
        print(f"{pair.name}: {ours:.3f} s, {our_memory:.0f} MB; {peer}", flush=True)
        speedups.append(theirs / ours)
        memory_ratios.append(our_memory / their_memory)
    summary = {
        "speedup": statistics.geometric_mean(speedups),
        "worst_speedup": min(speedups),
        "worst_memory_ratio": max(memory_ratios),
    }
    print(json.dumps({key: round(value, 2) for key, value in summary.items()}))


def hashes(args: argparse.Namespace, pairs: list[Pair], scratch: Path) -> None:
    """The share of a fresh profile's functions whose name, hash and block count we derive from the ELF alone."""
    entry = re.compile(r"- name: +(.*)\n +fid: .*\n +hash: +(\w+)\n(?: +(?:exec|extern): .*\n)+ +nblocks: +(\d+)")
    shares = []
    for pair in pairs:
        command: Command = [args.profmatch, "functions", pair.new / "binary", "--format", "csv"]
        table = csv.DictReader(io.StringIO(subprocess.run(command, capture_output=True, text=True, check=True).stdout))
        ours = {(row["name"], int(row["hash"] or "0", 16), int(row["block_count"] or 0)) for row in table}
        entries = entry.findall((pair.new / "profile.yaml").read_text())
        theirs = [(name.strip("'\""), int(value, 16), int(blocks)) for name, value, blocks in entries if blocks != "0"]
        shares.append(sum(function in ours for function in theirs) / len(theirs))
        print(f"{pair.name}: {shares[-1]:.4f} of {len(theirs)} functions")
    print(json.dumps({"worst_agreement": round(min(shares), 4)}))


def main() -> None:
    jobs = {job.__name__: job for job in (accuracy, speed, hashes, baseline)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("profmatch", nargs="?")
    parser.add_argument("--old-binary", action="store_true")
    parser.add_argument("--fdata", action="store_true")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--held-out", type=Path)
    parser.add_argument("--set", nargs="+", default=["main"])
    parser.add_argument("--pairs", nargs="+")
    args = parser.parse_args()
    chosen = [
        Pair(row["pair"], args.corpus / row["old"], args.corpus / row["new"], row["set"], row["program"])
        for row in rows(args.corpus / "pairs.tsv")
        if (row["pair"] in args.pairs if args.pairs else row["set"] in args.set)
    ]
    if not chosen:
        parser.error(f"{args.corpus}/pairs.tsv has no pair of {' '.join(args.pairs or args.set)}")
    with tempfile.TemporaryDirectory() as folder:
        jobs[args.job](args, chosen, Path(folder))


if __name__ == "__main__":
    main()
