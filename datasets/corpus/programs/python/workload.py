"""Everyday Python that is none of the tests CPython's PGO trains on. It prints a digest of what it computed."""

import ast
import collections
import copy
import dataclasses
import difflib
import fractions
import functools
import heapq
import itertools
import json
import pprint
import re
import string
import textwrap
import tomllib
import zlib
from collections.abc import Callable, Iterator

seed = 1


def draw(bound: int) -> int:
    global seed
    seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
    return (seed >> 33) % bound


WORDS = ["".join(string.ascii_lowercase[draw(26)] for _ in range(2 + draw(8))) for _ in range(800)]
TEXT = " ".join(WORDS[draw(1 + draw(800))] + ("." if draw(9) == 0 else "") for _ in range(9000))


@dataclasses.dataclass(order=True)
class Order:
    price: float
    owner: str
    lots: list[int] = dataclasses.field(default_factory=list)

    @property
    def value(self) -> float:
        return self.price * sum(self.lots)


def text() -> object:
    counts = collections.Counter(re.findall(r"\b[a-z]+\b", TEXT))
    lines = textwrap.wrap(TEXT[:15000], 60)
    edited = [line.replace("ab", "ba").title() if draw(6) == 0 else line for line in lines]
    masked = re.sub(r"(\w)(\w*)\.", lambda m: f"{m[1].upper()}{len(m[2]):02d}!", TEXT)
    return (
        counts.most_common(20),
        list(difflib.unified_diff(lines, edited)),
        masked.encode("utf-16").decode("utf-16").split("!"),
    )


def records() -> object:
    orders = sorted(Order(draw(10000) / 100, WORDS[draw(40)], [draw(9) for _ in range(draw(5))]) for _ in range(1200))
    groups = collections.defaultdict(list)
    for order in copy.deepcopy(orders[:400]):
        groups[order.owner].append(dataclasses.asdict(order) | {"value": round(order.value, 2)})
    config = "\n".join(
        f'[t{i}]\nname = "{word}"\nsizes = [{i}, {i * i}]\non = true' for i, word in enumerate(WORDS[:150])
    )
    return pprint.pformat(json.loads(json.dumps(groups, indent=1))), tomllib.loads(config)


def graph() -> object:
    edges = {n: [(draw(2500), 1 + draw(50)) for _ in range(4)] for n in range(2500)}
    best: dict[int, int] = {}
    queue = [(0, 0)]
    while queue:
        cost, node = heapq.heappop(queue)
        if node not in best:
            best[node] = cost
            for target, step in edges[node]:
                heapq.heappush(queue, (cost + step, target))
    return sorted({cost for cost in best.values()} & set(range(0, 500, 3)))


def numbers() -> object:
    paths: Callable[[int, int], int]
    paths = functools.cache(lambda a, b: 1 if not a or not b else paths(a - 1, b) + paths(a, b - 1))
    queens = sum(
        len({q + i for i, q in enumerate(p)}) == len({q - i for i, q in enumerate(p)}) == 7
        for p in itertools.permutations(range(7))
    )
    x = y = 0.1
    for _ in range(20000):
        x, y = 1 - 1.4 * x * x + y, 0.3 * x
    return paths(60, 60), queens, f"{x:.6f}", str(sum(fractions.Fraction(1, n) for n in range(1, 500)))


def control() -> object:
    def parse(words: list[str]) -> Iterator[int | dict[str, str]]:
        for word in words:
            try:
                yield int(word, 16)
            except ValueError as error:
                yield {"bad": word, "why": type(error).__name__}

    total = 0
    for value in parse(TEXT.split()[:4000]):
        match value:
            case int(n):
                total += n
            case {"bad": word} if word.endswith("."):
                total -= len(word)
    return total


def compiler() -> object:
    source = "\n".join(
        f"class C{i}:\n    def {word}_(self, a, b={i}):\n        for k in range(a):\n"
        f"            if k % 3 and b > k: b += [j * k for j in (1, 2)][0]\n        return f'{{a}}:{{b}}'"
        for i, word in enumerate(WORDS[:60])
    )
    tree = ast.parse(source)
    scope: dict[str, type] = {}
    exec(compile(tree, "made", "exec"), scope)
    return ast.unparse(tree), [getattr(scope[f"C{i}"](), word + "_")(20) for i, word in enumerate(WORDS[:60])]


print(zlib.crc32(repr([job() for job in (text, records, graph, numbers, control, compiler)]).encode()))
