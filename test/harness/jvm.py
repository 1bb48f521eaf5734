"""A JVM that runs for a test or a measurement, and the ways to ask it."""

import contextlib
import json
import os
import re
import select
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from harness.jdks import Jdk, environment, run
from harness.paths import AGENT


def agent_option(options: str = "", library: Path = AGENT) -> str:
    return f"-agentpath:{library}" + (f"={options}" if options else "")


def compile_only(class_name: str) -> list[str]:
    """Under -Xbatch, JFR would otherwise take many seconds to start."""
    return ["-XX:CompileCommand=quiet", f"-XX:CompileCommand=compileonly,{class_name}::*"]


def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain until {what}")
        time.sleep(0.05)


def attach_request(operation: str, *arguments: str) -> bytes:
    """Version 1 of the attach protocol, which all JDKs take."""
    padded = [*arguments, "", "", ""][:3]
    return "".join(f"{part}\0" for part in ["1", operation, *padded]).encode()


def read_all(connection: socket.socket) -> str:
    return b"".join(iter(lambda: connection.recv(1 << 16), b"")).decode()


class Jvm:
    """Runs a workload in `folder`, which is also its temporary directory. It is killed after
    `lifetime` seconds, whatever happens."""

    def __init__(
        self,
        jdk: Jdk,
        folder: Path,
        options: Sequence[str],
        program: Sequence[str] = ("Puppet",),
        lifetime: float = 300,
        wrapper: Sequence[str] = (),
        classes: Path | None = None,
        says_ready: bool = True,
    ) -> None:
        self.jdk = jdk
        self.folder = folder
        self.unexpected_output: list[str] = []
        java = [*wrapper, str(jdk.tool("java")), f"-Djava.io.tmpdir={folder}"]
        with open(folder / "stderr.txt", "wb") as stderr:
            self.process = subprocess.Popen(
                [*java, *options, "-cp", str(classes or jdk.classes()), *program],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                bufsize=0,
                cwd=folder,
                env=environment(),
            )
        self.pid = self.process.pid
        self.socket_path = Path(f"/tmp/.java_pid{self.pid}")
        self._watchdog = threading.Timer(lifetime, self.process.kill)
        self._watchdog.daemon = True
        self._watchdog.start()
        if says_ready:
            self.expect("ready")

    def __enter__(self) -> "Jvm":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> int:
        """Ends it in an orderly way if it will, and gives its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.socket_path.unlink(missing_ok=True)
            return self.process.wait()
        finally:
            self._watchdog.cancel()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self._watchdog.cancel()
        self.socket_path.unlink(missing_ok=True)

    def stderr(self) -> str:
        return (self.folder / "stderr.txt").read_text()

    def chunk_files(self) -> list[Path]:
        """Those with data, oldest first. On JDK 8 and 11 the open chunk's file is an empty
        placeholder, which is gone for a moment when the chunk is closed."""
        found = []
        for path in sorted(self.folder.glob("**/20*/*.jfr")):
            with contextlib.suppress(FileNotFoundError):
                if path.stat().st_size > 0:
                    found.append(path)
        return found

    def expect(self, word: str) -> None:
        assert self.process.stdout is not None
        while select.select([self.process.stdout], [], [], 60)[0]:
            line = self.process.stdout.readline().decode()
            if line.strip() == word:
                return
            if not line:
                break
            self.unexpected_output.append(line)
        self.process.kill()
        raise RuntimeError(f"no '{word}' from the JVM: {self.unexpected_output} {self.stderr()}")

    def send(self, command: str) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(f"{command}\n".encode())

    def tell(self, *commands: str) -> None:
        """Has Puppet carry out each command."""
        for command in commands:
            self.send(command)
            self.expect("ok")

    def await_cpu(self, seconds: float) -> None:
        """Until it has used so much more processor time, however loaded the machine is."""

        def used() -> float:
            fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(") ")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

        goal = used() + seconds
        wait_until(lambda: used() >= goal, f"it has computed for {seconds} s")

    def jcmd(self, *words: str, jdk: Jdk | None = None) -> str:
        """The reply through the real jcmd, less its first line, which is the pid."""
        result = run(
            (jdk or self.jdk).tool("jcmd"),
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            str(self.pid),
            *words,
        )
        heading, _, reply = result.stdout.partition("\n")
        if heading != f"{self.pid}:" or result.returncode != 0:
            raise RuntimeError(f"jcmd exited {result.returncode}: {result.stdout}{result.stderr}")
        return reply

    def connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(self.socket_path))
        connection.settimeout(120)
        return connection

    def attach(self, operation: str, *arguments: str) -> str:
        """The whole reply from the attach socket, status line included."""
        with self.connect() as connection:
            connection.sendall(attach_request(operation, *arguments))
            return read_all(connection)

    def ask(self, line: str) -> str:
        """As jcmd, without the time that starting one takes."""
        status, _, reply = self.attach("jcmd", line).partition("\n")
        if status != "0":
            raise RuntimeError(f"{line}: status {status}: {reply}")
        return reply

    def status(self) -> dict[str, Any]:
        return self.rows("status")[0]

    def rows(self, request: str) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = json.loads(self.ask(f"JFR.view {request} format=json"))["rows"]
        return rows

    def await_rounds(self, count: int, seconds: float = 60) -> None:
        """Until the sampler has made so many more."""
        goal = self.status()["sampleRounds"] + count
        wait_until(
            lambda: self.status()["sampleRounds"] >= goal, f"{count} rounds are made", seconds
        )

    def allocated_during(self, work: Callable[[], object], *threads: str) -> int:
        """The bytes of Java heap that these threads of Puppet take."""
        dump = self.ask("Thread.print")
        ids = ",".join(re.findall(rf'"{name}" #(\d+)', dump)[0] for name in threads)
        self.tell(f"allocated {ids}")
        before = int(self.unexpected_output.pop())
        work()
        self.tell(f"allocated {ids}")
        return int(self.unexpected_output.pop()) - before

    def allocated_by(self, line: str) -> int:
        return self.allocated_during(lambda: self.ask(line), "jfrview", "Attach Listener")

    def await_recording_quietly(self) -> None:
        """With no command of the JDK's."""
        wait_until(self.socket_path.exists, "there is an attach socket")
        wait_until(lambda: self.status()["recording"] == "running", "the agent records")

    def await_recording(self) -> None:
        wait_until(self.socket_path.exists, "there is an attach socket")
        wait_until(lambda: "(running)" in self.ask("JFR.check name=jfrview"), "the agent records")
