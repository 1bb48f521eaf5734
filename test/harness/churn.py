"""The sampler at a high rate, while threads and classes come and go, and then at an exit."""

import argparse
import concurrent.futures
import tempfile
import time
from pathlib import Path

from harness.jdks import VERSIONS, Jdk, all_jdks
from harness.jvm import Jvm, agent_option
from harness.services import write_jar

AGENT_SLACK = 4 << 20


def churn(jdk: Jdk, seconds: float) -> str:
    """Gives a report, or raises AssertionError."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        jar = write_jar(
            folder / "churn.jar", {}, "Premain-Class: Churn", "Can-Redefine-Classes: true"
        )
        options = [
            agent_option("sample=20ms,maxsize=3m"),
            f"-javaagent:{jar}",
            "-Xcheck:jni",
            "-Xmx64m",
        ]
        with Jvm(
            jdk, folder, options, ["Churn"], seconds + 120, classes=jdk.classes("churn")
        ) as jvm:
            jvm.await_recording()
            sites: set[str] = set()
            memory = []
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                sites |= {str(row["site"]) for row in jvm.rows("threads limit=0")}
                jvm.ask("JFR.view blockers cache=clear")
                memory.append(jvm.status()["memory"])
                time.sleep(0.3)
            status = jvm.status()
            jvm.tell("count")
            threads, redefined, unloaded = map(int, jvm.unexpected_output.pop().split())
            half = len(memory) // 2
            early, late = max(memory[:half]), max(memory[half:])
            report = (
                f"JDK {jdk.version}: {status['sampleRounds']} rounds, {threads} threads, "
                f"{redefined} classes redefined, {unloaded} unloaded. "
                f"Most memory of the agent in each half: {early >> 10} kB, {late >> 10} kB"
            )
            assert "Churn$Guest.nap()" in sites and unloaded > 0, (report, sites)
            assert not status["degraded"] and late - early < AGENT_SLACK, (report, status)
            jvm.send("exit")
            ending = (jvm.process.wait(20), jvm.stderr(), jvm.unexpected_output)
            assert ending == (0, "", []), (report, ending)
            return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("versions", type=int, nargs="*", default=VERSIONS)
    arguments = parser.parse_args()
    jdks = all_jdks(arguments.versions)
    with concurrent.futures.ThreadPoolExecutor(len(jdks)) as pool:
        for report in pool.map(lambda jdk: churn(jdk, arguments.seconds), jdks):
            print(report, flush=True)


if __name__ == "__main__":
    main()
