"""Short-lived JVMs with the agent in JAVA_TOOL_OPTIONS, which exit at random moments."""

import argparse
import contextlib
import random
import socket
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from harness.jdks import VERSIONS, Jdk, all_jdks, environment
from harness.jvm import agent_option, attach_request, read_all

# From the application's call of exit to the end of the process, on a machine that may be busy.
PROMPT_SECONDS = 5.0


@dataclass
class Exit:
    delay: float
    problem: str


def ask_without_end(pid: int, done: threading.Event) -> None:
    while not done.wait(0.005):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(30)
            connection.connect(f"/tmp/.java_pid{pid}")
            connection.sendall(attach_request("jcmd", "JFR.view all-views"))
            read_all(connection)


def exit_once(jdk: Jdk, millis: int, status: int, asked: bool) -> Exit:
    option = agent_option()
    with tempfile.TemporaryDirectory() as folder:
        words = [str(jdk.tool("java")), f"-Djava.io.tmpdir={folder}", "-cp", str(jdk.classes())]
        done = threading.Event()
        with subprocess.Popen(
            [*words, "Brief", str(millis), str(status), "announce"],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=folder,
            env=environment(JAVA_TOOL_OPTIONS=option),
        ) as jvm:
            client = threading.Thread(target=ask_without_end, args=(jvm.pid, done))
            if asked:
                client.start()
            try:
                output = jvm.communicate(timeout=millis / 1000 + 60)[0]
            except subprocess.TimeoutExpired:
                jvm.kill()
                return Exit(60, "it hung")
            finally:
                ended = time.time()
                done.set()
        lines = output.splitlines()[1:]
        if jvm.returncode != status or len(lines) != 1:
            return Exit(0, f"status {jvm.returncode}, output {lines[:8]}")
        delay = ended - int(lines[0]) / 1000
        left = [path.name for path in Path(folder).rglob("*") if path.is_file()]
        if status != 0:
            left = [name for name in left if not name.endswith(("_failed.jfr", "-store-1"))]
        left += [
            path.name
            for name in (".java_pid", ".attach_pid")
            if (path := Path(f"/tmp/{name}{jvm.pid}")).exists()
        ]
        if delay > PROMPT_SECONDS:
            return Exit(delay, f"it took {delay:.1f} s")
        return Exit(delay, f"it left {left}" if left else "")


def exit_many(jdk: Jdk, count: int, seed: int) -> list[Exit]:
    """Half of them are being asked all the while. Most end within the agent's start-up."""
    chance = random.Random(seed)
    exits = []
    for number in range(count):
        millis = int(1500 * chance.random() ** 2)
        result = exit_once(jdk, millis, chance.choice([0, 5]), number % 2 == 1)
        if result.problem:
            result.problem = f"JDK {jdk.version} after {millis} ms: {result.problem}"
        exits.append(result)
    return exits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("versions", type=int, nargs="*", default=VERSIONS)
    arguments = parser.parse_args()
    failed = False
    for jdk in all_jdks(arguments.versions):
        exits = exit_many(jdk, arguments.count, arguments.seed)
        delays = sorted(one.delay * 1000 for one in exits)
        problems = [one.problem for one in exits if one.problem]
        print(
            f"JDK {jdk.version}: {len(exits)} exits, {len(problems)} with a problem. "
            f"Median {delays[len(delays) // 2]:.0f} ms, longest {delays[-1]:.0f} ms",
            *problems,
            sep="\n",
            flush=True,
        )
        failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
