"""Fan a manifest's shards out over Spark executors, and publish the date once all are in.

    spark-submit deploy/spark_nightly.py s3://builds/fleet.yaml --out s3://lake/profiles --date 2027-01-02 --shards 64

Other options go to `profmatch run`. Every node needs the program, and must reach the manifest, its inputs and the lake.
"""

import argparse
import os
import subprocess
import sys
from functools import partial

from pyspark import TaskContext
from pyspark.sql import SparkSession


def absolute(location: str) -> str:
    """Executors run in folders of their own."""
    return location if "://" in location else os.path.abspath(location)


def run_shard(command: list[str], count: int, index: int) -> tuple[int, str]:
    """Return the shard's exit status and messages. Raise, so that Spark retries, if it was killed."""
    task = TaskContext.get()
    cores = str(task.cpus() if task else 1)
    jobs = [] if any(word.startswith(("--jobs", "-j")) for word in command) else ["--jobs", cores]
    done = subprocess.run([*command, *jobs, "--shard", f"{index}/{count}"], capture_output=True, text=True, check=False)
    if done.returncode < 0:
        raise RuntimeError(f"shard {index}/{count} died of signal {-done.returncode}")
    return done.returncode, done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("manifest", type=absolute, help="a path or an s3:// URL")
    parser.add_argument("--out", type=absolute, required=True, help="the lake")
    parser.add_argument("--date", required=True, help="YYYY-MM-DD")
    parser.add_argument("--shards", type=int, help="the number of tasks (default: the cluster's cores)")
    parser.add_argument("--program", default="profmatch", help="where every node has profmatch")
    args, run_options = parser.parse_known_args()
    if args.shards is not None and args.shards < 1:
        parser.error("--shards must be at least 1")
    program = absolute(args.program) if os.sep in args.program else args.program
    command = [program, "run", args.manifest, "--out", args.out, "--date", args.date, *run_options]

    with SparkSession.builder.appName(f"profmatch {args.date}").getOrCreate() as spark:
        count = args.shards or spark.sparkContext.defaultParallelism
        shards = spark.sparkContext.parallelize(range(count), count).map(partial(run_shard, command, count)).collect()

    sys.stderr.writelines(dict.fromkeys(messages for _, messages in shards))
    published = subprocess.run([program, "publish", args.out, "--date", args.date, "--all-shards"], check=False)
    return max(abs(published.returncode), *(status for status, _ in shards))


if __name__ == "__main__":
    sys.exit(main())
