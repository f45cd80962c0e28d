#!/usr/bin/env python3
"""Checks that ten times the input costs each command at most 13 times the CPU time and memory.

    benches/growth.py PROFMATCH [AXIS...]

An axis may be given as AXIS=N, to compare the sizes N and 10N. Commands run on one thread, and are stopped after 30
seconds of CPU. Exits with 1 if any grew faster. Needs clang-22, lld-22 and DuckDB's Python package.
"""

import csv
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import match_scale
import report_scale
from fleet import DATE, Fleet
from measure import Cost, measure

LIMIT, TIMEOUT = 13, 30
# The end of the CPU time, and verdicts, which come after the work.
HARMLESS = ["by signal 9", "is expected to do worse", "of its weight fits"]
DEMO = Path(__file__).resolve().parent.parent / "datasets/demo"
CLANG = "clang-22 -w -nostdlib -static -fuse-ld=lld -Wl,-e,0".split()
NEW = "--binary new --output out"
STALE = f"{NEW} --old-binary old --profile"
# Arguments by title. Of those joined by `&&`, only the last is measured.
Commands = dict[str, str]
ON_SOURCE = {
    "functions": "functions new --blocks",
    "repair": f"repair {NEW} --profile old.yaml",
    "repair, old binary": f"repair {STALE} old.yaml",
    "repair, fdata": f"repair {NEW} --profile old.fdata",
    "repair, clock samples": f"repair {STALE} clock.fdata",
    "merge": f"merge {NEW} --profile old.yaml --profile old.fdata --old-binary old",
    "evaluate": "evaluate --binary old --truth old.yaml --profile old.fdata",
    "order": f"order {NEW} --profile old.yaml",
    "explain": "explain f --binary new --old-binary old --profile old.yaml",
    "pgo": "pgo --binary old --profile old.yaml --output old.prof",
    "pgo, sample profile": f"pgo {NEW} --profile old.prof",
    "clusters build": "clusters build --binary old --profile old.yaml --output cc --output-order ld",
    "clusters check": "clusters check cc --binary old",
    "clusters repair": f"clusters repair {NEW} --old-binary old --clusters cc --symbol-order ld --output-order out.ld",
}
rng = random.Random()


def each(count: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(index)}\n" for index in range(count))


def profmatch(folder: Path, arguments: str) -> str:
    return subprocess.check_output([PROGRAM, *arguments.split()], cwd=folder, text=True, stderr=subprocess.DEVNULL)


def table(folder: Path, arguments: str) -> Iterable[dict[str, str]]:
    csv.field_size_limit(sys.maxsize)
    return csv.DictReader(profmatch(folder, f"functions {arguments} --format csv").splitlines())


def compiled(source: Callable[[int], str], folder: Path, n: int) -> Commands:
    """Builds C twice. In the new build, one `@` in ten is a new statement, and `$` lengthens a name."""
    old = f"int v;\n{source(n)}"
    new = re.sub("@", lambda _: "if (v == 7)\nv *= 3;\n" * (rng.random() < 0.1), old).replace("$", "_v2")
    for name, text in [("old", re.sub("[@$]", "", old)), ("new", new)]:
        (folder / "program.c").write_text(text)
        flags = ["-g", "-fdebug-info-for-profiling", "-fbasic-block-address-map"]
        subprocess.run([*CLANG, *flags, "program.c", "-o", name], cwd=folder, check=True)
    blocks = table(folder, "old --blocks")
    samples = "".join(f"1 {block['name']} {block['offset'][2:]} {rng.randrange(10**4, 10**5)}\n" for block in blocks)
    (folder / "clock.fdata").write_text(f"no_lbr cpu-clock:\n{samples}")
    profmatch(folder, "repair --binary old --profile clock.fdata --output old.yaml")
    profmatch(folder, "repair --binary old --profile old.yaml --output old.fdata")
    return ON_SOURCE


def function(name: str, body: str) -> str:
    return f"void {name}(void) {{\n{body}}}\n"


def inline(name: str, body: str) -> str:
    return f"static inline __attribute__((always_inline)) {function(name, body)}"


def caller(n: int, body: Callable[[int], str], define: Callable[[str, str], str] = function, mark: str = "") -> str:
    callees = each(n, lambda i: define(f"g{i}{mark}", body(i)))
    return callees + function("f", each(n, lambda i: f"@g{i}{mark}();"))


def call_tree(n: int, body: Callable[[int], str], renamed: int) -> str:
    names = ["f", *(f"g{i}{'$' * (i % renamed == 0)}" for i in range(1, n))]
    calls = ["".join(f"{name}();\n" for name in names[2 * i + 1 : 2 * i + 3]) for i in range(n)]
    return each(n, lambda i: function(names[n - 1 - i], body(i) + calls[n - 1 - i]))


def inline_chain(n: int) -> str:
    """Callers come first, so that clang copies each body only once for each use."""
    declarations = each(n + 1, lambda i: f"static void g{i}(void);")
    chain = each(n, lambda i: inline(f"g{i}", f"@if (v) v++;\n@g{i + 1}();\n"))
    return declarations + function("f", "g0();\n" * 20) + chain + inline(f"g{n}", "")


def in_one(*parts: Callable[[int, int], str], around: str = "%s") -> Callable[[int], str]:
    return lambda n: function("f", around % "".join(each(n, partial(part, n)) for part in parts))


SOURCES: dict[str, tuple[int, Callable[[int], str]]] = {
    "functions": (3000, lambda n: call_tree(n, lambda i: f"@if (v > {i}) v++;\n", renamed=3)),
    "renamed-duplicates": (3000, lambda n: caller(n, lambda _: "if (v) v++;\n", mark="$")),
    "callers": (3000, lambda n: function("h$", "") + call_tree(n, lambda i: f"@v += {i};\nh$();\n", renamed=1)),
    "callees": (3000, lambda n: caller(n, lambda i: f"v += {i};\n")),
    "call-sites": (3000, lambda n: function("h", "") + function("f", "@h();\n" * n)),
    "chain": (3000, in_one(lambda _, i: f"@if (v > {i}) v += {i};")),
    "equal-blocks": (3000, in_one(lambda _, i: "@if (v) v++;")),
    "switch": (3000, in_one(lambda _, i: f"case {i}: @v += {i}; break;", around="while (v) switch (v) {\n%s}")),
    "nested-loops": (3000, in_one(lambda _, i: f"l{i}: @v++;", lambda n, i: f"if (v > {i}) goto l{n - 1 - i};")),
    "gotos": (1500, in_one(lambda n, i: f"l{i}: @if (v > {i}) goto l{rng.randrange(n)};")),
    "lines": (2000, in_one(lambda _, i: f"@v += {i};", around="if (v) {\n%s}")),
    "inlined-calls": (2000, lambda n: caller(n, lambda i: f"@if (v > {i}) v++;\n", inline)),
    "inline-depth": (25, inline_chain),
}


def assemble(folder: Path, functions: Iterable[tuple[str, str]]) -> None:
    text = "".join(
        f".globl {name}\n.type {name},@function\n{name}:\n{code}ret\n.size {name},.-{name}\n"
        for name, code in functions
    )
    (folder / "program.s").write_text(text)
    subprocess.run([*CLANG, "program.s", "-o", "new"], cwd=folder, check=True)


def hot_blocks(folder: Path, n: int) -> Commands:
    """One function, in which every block is hot and ends in a random branch."""
    steps = [rng.randrange(n) if rng.random() < 0.1 else rng.randrange(-20, 60) for _ in range(n)]
    targets = [max(1, (block + step) % n) for block, step in enumerate(steps)]
    assemble(folder, [("f", each(n, lambda i: f".L{i}: inc %eax\n{{disp32}} jne .L{targets[i]}"))])
    edges = [f"1 f {8 * i + 2:x} 1 f {8 * end:x} 0" for i in range(n) for end in (targets[i], i + 1)]
    for name in ["truth", "profile"]:
        (folder / name).write_text("".join(f"{edge} {rng.randrange(1, 1000)}\n" for edge in edges))
    return {"evaluate": "evaluate --binary new --truth truth --profile profile"}


def arcs(folder: Path, n: int) -> Commands:
    """Each function has ten call sites. Half go nearby, half to a few popular functions; counts have a long tail."""
    count = n // 10

    def arc(index: int) -> str:
        source, site = divmod(index, 10)
        callee = source + rng.randrange(1, 200) if site % 2 else int(count ** rng.random()) * 7919
        return f"1 f{source} {2 * site:x} 1 f{callee % count} 0 0 {int(10 * rng.paretovariate(1.2))}"

    # The fill is `call *%rax`, and then `movabs` as ballast.
    assemble(folder, ((f"f{i}", f".fill 10,2,0xd0ff\n.fill {10 * rng.randrange(20)},2,0xb848\n") for i in range(count)))
    (folder / "profile").write_text(each(n, arc))
    order = f"order {NEW} --profile profile --algorithm"
    return {f"order, {algorithm}": f"{order} {algorithm}" for algorithm in ["hfsort", "cdsort", "pages"]}


def indirect_targets(folder: Path, n: int) -> Commands:
    """One call reaches every other function, and all of those are renamed."""
    for name, edit in [("old", b""), ("new", match_scale.EDIT)]:
        callees = [(f"g{i}{name}", b"\xb8" + struct.pack("<I", i) + b"\xc3") for i in range(n)]
        match_scale.write_elf(folder / name, [("f", edit + b"\xff\xd0\xc3"), *callees])
    (folder / "old.fdata").write_text(each(n, lambda i: f"1 f 0 1 g{i}old 0 0 {100 + i}"))
    profmatch(folder, "repair --binary old --profile old.fdata --output old.yaml")
    return {title: line for title, line in ON_SOURCE.items() if not re.search("clock|pgo|clusters", title)}


def overrides(folder: Path, n: int) -> Commands:

    indirect_targets(folder, n)
    (folder / "used").write_text(each(n, lambda i: f"- {{old: g{i}old, new: g{i}new}}"))
    (folder / "unused").write_text(each(n, lambda i: f"- {{old: h{i}old, new: h{i}new}}"))
    return {f"repair, {name}": f"repair {STALE} old.yaml --overrides {name}" for name in ["used", "unused"]}


def warnings(folder: Path, n: int) -> Commands:
    compiled(partial(caller, body=lambda _: ""), folder, n)
    (folder / "cc").write_text("v1\n" + each(n, lambda i: f"f h{i}\nc 0\nf g{i}\nc 0 9"))
    (folder / "bad.yaml").write_text(re.sub("bid: +0", "bid: 9", (folder / "old.yaml").read_text(), count=n))
    return {"clusters check": "clusters check cc --binary old", "repair": f"repair {NEW} --profile bad.yaml"}


def renames(shape: str, folder: Path, n: int) -> Commands:
    match_scale.generate(replace(match_scale.SHAPES[shape], functions=n, profiled=n // 2), 10, folder)
    profmatch(folder, "repair --binary old --profile old.fdata --output old.yaml")
    profmatch(folder, "order --binary old --profile old.yaml --format lld --output ld")
    stale_order = {"order, stale order": f"order {NEW} --old-binary old --stale-order ld"}
    return {title: ON_SOURCE[title] for title in ["repair", "repair, old binary", "repair, fdata"]} | stale_order


def profiles(folder: Path, n: int) -> Commands:
    (folder / "new").symlink_to(DEMO / "router/new/binary")
    for index in range(n):
        (folder / f"{index}").write_bytes((DEMO / "router/old/profile.yaml").read_bytes())
    repair, merge = f"repair {NEW} --profile " + each(n, str), f"merge {NEW} " + each(n // 4, "--profile {}".format)
    return {"repair": repair, "merge": merge}


def stacks(folder: Path, functions: int, samples: int, depth: int, reach: int) -> Commands:
    """Every function calls one of the next `reach`, and may jump to either of two. Samples lack those that jumped."""
    onward = [[(i + rng.randint(1, reach)) % functions for _ in range(3)] for i in range(functions)]
    code = "call f{}\n{{disp32}} je f{}\n{{disp32}} jmp f{}\n"
    assemble(folder, ((f"f{i}", code.format(*onward[i])) for i in range(functions)))
    returns = {int(row["name"][1:]): int(row["address"], 16) + 5 for row in table(folder, "new")}

    def sample(_: int) -> str:
        frames = [rng.randrange(functions)]
        while len(frames) < depth:
            frames.append(onward[frames[-1]][0])
            while rng.random() < 0.5:
                frames[-1] = rng.choice(onward[frames[-1]][1:])
        return "new 1 cpu-clock:\n" + "".join(f"\t{returns[i]:x} f{i} ({folder}/new)\n" for i in reversed(frames))

    (folder / "samples").write_text(each(samples, sample))
    return {f"stacks, {form}": f"stacks {NEW} --samples samples --format {form}" for form in ["folded", "svg"]}


def targets(folder: Path, n: int) -> Commands:
    manifest = Fleet(PROGRAM, [[DEMO / "router/old", DEMO / "router/new"]], folder).manifest(n)
    run = f"run {manifest.name} --out lake --date {DATE} --jobs 1"
    return {
        "run": f"{run} --no-cache",
        "run, unchanged": run,
        "publish": f"{run} --no-cache --shard 0/1 && publish lake --date {DATE}",
    }


def lake(folder: Path, targets: int, dates: int) -> Commands:
    (folder / "demo").symlink_to(DEMO)
    profmatch(folder, f"run demo/fleet.yaml --out lake --date {report_scale.FIRST_DATE}")
    report_scale.multiply(folder / "lake", targets, dates)
    run = "run demo/fleet.yaml --out lake --date 2099-01-01 --jobs 1 --no-cache"
    return {"report": "report lake --output out", "run": run}


AXES: dict[str, tuple[int, Callable[[Path, int], Commands]]] = {
    **{name: (size, partial(compiled, source)) for name, (size, source) in SOURCES.items()},
    "hot-blocks": (10_000, hot_blocks),
    "arcs": (30_000, arcs),
    "indirect-targets": (10_000, indirect_targets),
    "overrides": (2500, overrides),
    "warnings": (5000, warnings),
    **{shape: (10_000, partial(renames, shape)) for shape in ["typical", "one-bucket", "identical-bodies"]},
    "profiles": (400, profiles),
    "stacks": (10_000, lambda folder, n: stacks(folder, 50, n, 10, 5)),
    "stack-depth": (500, lambda folder, n: stacks(folder, 50, 100, n, 5)),
    "tail-calls": (300, lambda folder, n: stacks(folder, n, n, 4, 5)),
    "far-tail-calls": (300, lambda folder, n: stacks(folder, n, n, 4, n)),
    "targets": (30, targets),
    "lake-targets": (2000, lambda folder, n: lake(folder, n, 10)),
    "dates": (100, lambda folder, n: lake(folder, 1000, n)),
}


def cost(folder: Path, line: str) -> Cost:
    *before, last = line.split("&&")
    for arguments in before:
        profmatch(folder, arguments)
    return measure(["prlimit", f"--cpu={TIMEOUT}", PROGRAM, *last.split()], *HARMLESS, folder=folder)


def compare(axis: str, scratch: Path) -> bool:
    name, _, given = axis.partition("=")
    size, generate = int(given or AXES[name][0]), AXES[name][1]
    inputs, passed = [], True
    for n in (size, 10 * size):
        rng.seed(1)
        (folder := scratch / str(n)).mkdir()
        inputs.append((folder, generate(folder, n)))
    for title in inputs[0][1]:
        rounds = []
        # A busy machine adds time, so a near miss is measured again, and the least counts.
        for _ in range(3):
            rounds.append([cost(folder, commands[title]) for folder, commands in inputs])
            small, large = map(min, zip(*rounds, strict=True))
            if not LIMIT < (time := large.cpu / small.cpu) < 2 * LIMIT:
                break
        memory = large.megabytes / small.megabytes
        fault = "  stopped" if large.cpu > TIMEOUT - 1 else "  too steep" * (max(time, memory) > LIMIT)
        passed &= not fault
        times = f"{small.cpu:7.3f} {large.cpu:7.3f} s {time:5.1f}x"
        sizes = f"{small.megabytes:5.0f} {large.megabytes:5.0f} MB {memory:4.1f}x"
        print(f"{f'{name}={size}':<24} {title:<22} {times} {sizes}{fault}", flush=True)
    return passed


if __name__ == "__main__":
    if len(sys.argv) < 2 or any(axis.partition("=")[0] not in AXES for axis in sys.argv[2:]):
        sys.exit(f"{__doc__}\nAxes: {' '.join(AXES)}")
    PROGRAM, steep = str(Path(sys.argv[1]).resolve()), False
    os.environ["RAYON_NUM_THREADS"] = "1"
    for axis in sys.argv[2:] or AXES:
        with tempfile.TemporaryDirectory() as scratch:
            steep |= not compare(axis, Path(scratch))
    sys.exit(steep)
