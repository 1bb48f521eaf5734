"""Which methods are hot across a fleet, and which host differs.

    spark-submit --files /usr/bin/jfrview fleet_hot_methods.py RECORDINGS TABLES

RECORDINGS has a folder of recordings for each host. Both paths must be the same on all executors,
as on a shared file system.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from pyspark import SparkFiles
from pyspark.sql import DataFrame, SparkSession

# A host counts as much as any other of its service, however busy it is.
SHARES = """
SELECT service, host, method, COUNT(*) AS samples,
       COUNT(*) / SUM(COUNT(*)) OVER (PARTITION BY service, host) AS share
FROM {samples} JOIN {stacks} USING (stackId)
GROUP BY service, host, method"""

HOT_METHODS = """
SELECT method, SUM(samples) AS samples,
       ROUND(100 * SUM(samples) / SUM(SUM(samples)) OVER (), 2) AS percent,
       COUNT(DISTINCT host) AS hosts
FROM {shares} GROUP BY method ORDER BY samples DESC, method LIMIT 20"""

# `differs` is the part of a host's samples that exceeds what the other hosts have of each method.
ODD_HOSTS = """
WITH hosts AS (SELECT service, COUNT(DISTINCT host) AS hosts FROM {shares} GROUP BY service),
compared AS (
  SELECT s.*, (SUM(share) OVER (PARTITION BY s.service, method) - share) / (hosts - 1) AS others
  FROM {shares} s JOIN hosts ON s.service <=> hosts.service WHERE hosts > 1)
SELECT service, host, SUM(samples) AS samples,
       ROUND(100 * SUM(GREATEST(share - others, 0)), 1) AS differs,
       MAX_BY(method, share - others) AS method,
       ROUND(100 * MAX_BY(share, share - others), 1) AS percent,
       ROUND(100 * MAX_BY(others, share - others), 1) AS elsewhere
FROM compared GROUP BY service, host ORDER BY differs DESC, host LIMIT 20"""


def export(recording: Path, tables: Path) -> tuple[str, str]:
    """Runs on an executor. Gives its name, and what went wrong if anything did."""
    result = subprocess.run(
        [
            SparkFiles.get("jfrview"),
            "export",
            f"--output={tables}",
            f"--host={recording.parent.name}",
            "--events=jdk.ExecutionSample",
            recording,
        ],
        capture_output=True,
        text=True,
    )
    executor = f"{os.uname().nodename}:{Path.cwd()}"
    return executor, result.stderr if result.returncode != 0 else ""


def show(title: str, table: DataFrame) -> None:
    print(title)
    table.show(truncate=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("recordings", "tables"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    arguments = parser.parse_args()
    tables: Path = arguments.tables
    recordings = sorted(arguments.recordings.glob("*/*.jfr*"))
    if not recordings:
        parser.error(f"there is no {arguments.recordings}/HOST/NAME.jfr")

    spark = SparkSession.builder.appName("jfrview fleet").getOrCreate()
    tasks = spark.sparkContext.parallelize(recordings, len(recordings))
    outcomes = tasks.map(lambda recording: export(recording, tables)).collect()
    failures = [failure for _, failure in outcomes if failure]
    print(*failures, sep="", end="", file=sys.stderr)
    executors = {executor for executor, _ in outcomes}
    print(
        f"Exported {len(recordings) - len(failures)} of {len(recordings)} recordings "
        f"on {len(executors)} executors."
    )
    if not (tables / "jdk.ExecutionSample").exists():
        print("The recordings have no CPU samples.", file=sys.stderr)
        return 1

    samples = spark.read.parquet(str(tables / "jdk.ExecutionSample"))
    stacks = spark.read.parquet(str(tables / "stacks"))
    shares = spark.sql(SHARES, samples=samples, stacks=stacks).cache()
    show("Hot methods", spark.sql(HOT_METHODS, shares=shares))
    show("Hosts that differ from the others of their service", spark.sql(ODD_HOSTS, shares=shares))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
