"""thin.py FDATA: prints a profile that keeps 300,000 of its branches, drawn at random as sampling would."""

import random
import sys
from collections import Counter
from pathlib import Path

records = [line.rsplit(" ", 2) for line in Path(sys.argv[1]).read_text().splitlines()]
places, counts = [place for place, _, _ in records], [int(count) for _, _, count in records]
kept = Counter(random.Random(1).choices(places, counts, k=300_000))
for place in sorted(kept):
    print(place, 0, kept[place])
