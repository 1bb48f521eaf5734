"""What closing a chunk costs on JDK 8 and 11, by the number of threads."""

import concurrent.futures
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness.jdks import Jdk, find_jdk
from harness.jvm import Jvm, agent_option

ROUNDS = 7
PAUSES = (
    "SELECT SUM(duration) AS total, MAX(duration) AS longest "
    "FROM ExecuteVMOperation WHERE safepoint"
)


def measure(jdk: Jdk, threads: int) -> str:
    with (
        tempfile.TemporaryDirectory() as name,
        Jvm(jdk, Path(name), [agent_option("rotate=1h")]) as jvm,
    ):
        jvm.await_recording()
        # A second recording, only to have every pause recorded.
        settings = Path(name) / "pauses.jfc"
        settings.write_text(
            '<configuration version="2.0"><event name="jdk.ExecuteVMOperation">'
            '<setting name="enabled">true</setting><setting name="threshold">0 ms</setting>'
            "</event></configuration>"
        )
        jvm.tell(f"threads {threads}")
        jvm.ask(f"JFR.start settings={settings}")
        millis, pauses = [], []
        for _ in range(ROUNDS):
            time.sleep(10.1)
            started = time.perf_counter()
            jvm.attach("jfrview", "refresh")
            millis.append((time.perf_counter() - started) * 1000)
            # The pauses that end a chunk, and those that began it.
            pauses.append(
                json.loads(jvm.ask(f"JFR.query format=json maxsize=1 {PAUSES}"))["rows"][0]
            )
        size = statistics.median(path.stat().st_size for path in Path(name).glob("20*/*.jfr"))
    total, longest = (
        statistics.median(one[key] for one in pauses) / 1e6 for key in ("total", "longest")
    )
    times = [f"{one:.1f} ms" for one in (statistics.median(millis), total, longest)]
    return " | ".join([str(jdk.version), str(threads), *times, f"{size / 1024:.0f} kB"])


def main() -> None:
    print("JDK | Extra threads | Time | Pauses in all | Longest pause | Chunk")
    # They are idle but for their rotations, which the pauses keep apart.
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        rows = []
        for version in (8, 11):
            jdk = find_jdk(version) or sys.exit(
                f"JDK {version} is missing; scripts/get-jdks gets it"
            )
            for threads in (0, 200, 2000):
                rows.append(pool.submit(measure, jdk, threads))
                time.sleep(1.7)
        print(*(row.result() for row in rows), sep="\n")


if __name__ == "__main__":
    main()
