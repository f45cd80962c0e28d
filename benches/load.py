#!/usr/bin/env python3
"""How fast profiles load: one large YAML file, and many fdata files of one build.

load.py PROFMATCH BUILD [--megabytes N] [--files N]     BUILD is a folder with binary, profile.yaml and profile.fdata

No command only loads. So each input gets one count too large to accept, which is refused as the last step of loading.
"""

import argparse
import itertools
import re
import tempfile
from pathlib import Path

from measure import measure

TOO_LARGE = 2**63
REFUSAL = "add up to 2^63"


def write_large_yaml(original: str, path: Path, size: int) -> None:
    """Repeats the functions under new names and ids."""
    header, functions = original.removesuffix("...\n").split("functions:\n", 1)
    numbers = itertools.count(2)

    def renamed(_: re.Match[str]) -> str:
        number = next(numbers)
        return f"  - name:            f{number}\n    fid:             {number}"

    with path.open("w") as file:
        file.write(f"{header}functions:\n")
        while file.tell() < size:
            file.write(re.sub(r"  - name: .*\n +fid: .*", renamed, functions))
        file.write(f"  - name: last\n    fid: 1\n    hash: 0\n    exec: {TOO_LARGE}\n    nblocks: 1\n...\n")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("profmatch")
    parser.add_argument("build", type=Path)
    parser.add_argument("--megabytes", type=int, default=120)
    parser.add_argument("--files", type=int, default=2000)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        repair = [args.profmatch, "repair", f"--binary={args.build}/binary", f"--output={folder}/output.yaml"]
        large = folder / "large.yaml"
        write_large_yaml((args.build / "profile.yaml").read_text(), large, args.megabytes * 10**6)
        print(f"YAML, {large.stat().st_size / 1e6:.0f} MB:", measure([*repair, f"--profile={large}"], REFUSAL))

        fdata = folder / "0.fdata"
        fdata.write_bytes((args.build / "profile.fdata").read_bytes())
        for number in range(1, args.files):
            (folder / f"{number}.fdata").hardlink_to(fdata)
        (folder / "last.fdata").write_text(f"0 [unknown] 0 1 main 0 0 {TOO_LARGE}\n")
        size = f"{args.files} files, {args.files * fdata.stat().st_size / 1e6:.0f} MB"
        print(f"fdata, {size}:", measure([*repair, "--profile", *map(str, folder.glob("*.fdata"))], REFUSAL))


if __name__ == "__main__":
    main()
