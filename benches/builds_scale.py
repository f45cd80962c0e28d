#!/usr/bin/env python3
"""A repair that finds its old binary among many ELF files, against one that is given it.

builds_scale.py PROFMATCH [--files 10000]
"""

import argparse
import os
import re
import tempfile
from pathlib import Path

from measure import measure

DEMO = Path(__file__).parent.parent / "datasets/demo/stackvm"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("profmatch")
    parser.add_argument("--files", type=int, default=10000)
    args = parser.parse_args()
    binary, profile = (DEMO / "old/binary").read_bytes(), DEMO / "old/profile.yaml"
    build_id = bytes.fromhex(re.findall(r"binary-build-id: +'?(\w+)", profile.read_text())[0])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        for number in range(args.files):
            path = Path(scratch, "builds", str(number % 100), str(number))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(binary.replace(build_id, number.to_bytes(len(build_id))) if number else binary)
        repair = [args.profmatch, "repair", "--binary", str(DEMO / "new/binary"), "--profile", str(profile)]
        search = f"--builds={scratch}/builds"
        for name, option in [("given", f"--old-binary={DEMO}/old/binary"), ("first", search), ("second", search)]:
            print(f"{name}: {measure([*repair, option, '--output', f'{scratch}/{name}'])}")
            if Path(scratch, name).read_bytes() != Path(scratch, "given").read_bytes():
                raise SystemExit("the outputs differ")


if __name__ == "__main__":
    main()
