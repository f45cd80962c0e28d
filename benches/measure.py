"""Runs a command under GNU time, which sees its memory apart from this script's."""

import subprocess


def measure(command: list[str], expected_error: str | None = None) -> str:
    done = subprocess.run(["time", "-f", "%e %U %S %M", *command], capture_output=True, text=True, check=False)
    if done.returncode and (expected_error is None or expected_error not in done.stderr):
        raise SystemExit(done.stderr)
    wall, user, system, peak = map(float, done.stderr.splitlines()[-1].split())
    return f"{wall:.2f} s wall, {user + system:.2f} s CPU, {peak / 1024:.0f} MB"
