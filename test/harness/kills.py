"""Kills JVMs that share one store at random moments, and checks after each that all of it opens."""

import argparse
import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.jdks import Jdk, all_jdks, run
from harness.jvm import Jvm, agent_option
from harness.paths import TOOL

ALWAYS = (
    "RULE always TITLE 'Always' EVIDENCE 'So it is.' SELECT 'warning' AS severity FROM JVM_LIFE();"
)
BUDGET = 24 << 20


def kill_one(jdk: Jdk, folder: Path, store: Path, rng: random.Random) -> bool:
    """Gives whether it has caught the JVM writing. Half of the kills wait for that."""
    options = agent_option(f"store={store},storesize={BUDGET},views={store.parent}/always.sql")
    with Jvm(jdk, folder, [options, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]) as jvm:
        waits = rng.random() < 0.5
        # The first incident is saved after about 12 s, and completed from 10 s later on.
        deadline = time.monotonic() + (40 if waits else rng.uniform(9, 26))
        time.sleep(9)
        scratch = f"*/*/*_pid{jvm.pid}.jfr.tmp*"
        while time.monotonic() < deadline and not (waits and any(store.glob(scratch))):
            time.sleep(0.002 if waits else 0.1)
        jvm.kill()
        return any(store.glob(scratch))


def faults_of(store: Path, files: list[Path]) -> list[str]:
    faults = []
    for words in [("incidents", store), *(("gc", path) for path in files)]:
        result = run(TOOL, "view", "--format=json", *words)
        notes = json.loads(result.stdout)["notes"] if result.returncode == 0 else []
        is_sound = result.returncode == 0 and "damaged" not in [note["code"] for note in notes]
        # Another JVM may have pruned it meanwhile.
        if not is_sound and words[1].exists() and "No such file" not in result.stdout:
            faults.append(f"{words}: {result.stderr}{notes}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--at-once", type=int, default=16)
    arguments = parser.parse_args()
    jdks = all_jdks()
    with tempfile.TemporaryDirectory() as name:
        store = Path(name) / "store"
        (store.parent / "always.sql").write_text(ALWAYS)

        def one(number: int) -> tuple[bool, list[str]]:
            time.sleep(number if number < arguments.at_once else 0)
            with tempfile.TemporaryDirectory() as folder:
                rng = random.Random(number)
                was_writing = kill_one(jdks[number % len(jdks)], Path(folder), store, rng)
            return was_writing, faults_of(store, sorted(store.glob("*/incidents/*.jfr"))[-3:])

        with ThreadPoolExecutor(arguments.at_once) as pool:
            results = list(pool.map(one, range(arguments.count)))
        files = list(store.glob("*/*/*.jfr"))
        faults = [fault for _, found in results for fault in found] + faults_of(store, files)
        size = sum(path.stat().st_size for path in files)
    print(*faults, sep="\n")
    print(
        f"{len(results)} kills, {sum(caught for caught, _ in results)} of them during a write: "
        f"{len(faults)} faults. The store has {len(files)} files, of {size >> 20} MB in all."
    )
    sys.exit(bool(faults) or not files or size > BUDGET)


if __name__ == "__main__":
    main()
