"""A pid namespace with its own /tmp, in which `all` means only the JVMs that were put there."""

import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from harness.jdks import Jdk, run
from harness.jvm import Jvm, agent_option
from harness.paths import CACHE, ROOT, TOOL


def child_of(pid: int) -> int:
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())


class Member(Jvm):
    """`name` is its pid in the namespace, and `pid` the one outside."""

    def find(self) -> None:
        self.pid = child_of(self.process.pid)
        status = Path(f"/proc/{self.pid}/status").read_text()
        self.name = status.partition("NSpid:")[2].partition("\n")[0].split()[-1]
        self.socket_path = Path(f"/proc/{self.pid}/root/tmp/.java_pid{self.name}")

    def freeze(self) -> None:
        os.kill(self.pid, signal.SIGSTOP)


class Namespace:
    """It needs root. `folder` and the project are the same inside.

    All in it ends with it, or after `lifetime`.
    """

    def __init__(self, folder: Path, lifetime: int = 600) -> None:
        self.folder = folder
        self.members: list[Member] = []
        kept = [
            shlex.quote(str(path)) for path in (ROOT, CACHE, folder) if path.is_relative_to("/tmp")
        ]
        steps = [f"exec {fd}<{path}" for fd, path in enumerate(kept, 3)]
        steps.append("mount -t tmpfs tmpfs /tmp")
        for fd, path in enumerate(kept, 3):
            steps.append(f"mkdir -p {path}")
            steps.append(f"mount --no-canonicalize --bind /proc/self/fd/{fd} {path}")
        steps += ["echo ready", f"exec sleep {lifetime}"]
        unshare = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self._init = subprocess.Popen(
            [*unshare, "sh", "-c", " && ".join(steps)], stdout=subprocess.PIPE
        )
        assert self._init.stdout is not None
        if self._init.stdout.readline() != b"ready\n":
            raise RuntimeError("cannot make a pid namespace")
        self._first = child_of(self._init.pid)
        self.enter = ["nsenter", f"--target={self._first}", "--pid", "--mount", f"--wdns={folder}"]

    def __enter__(self) -> "Namespace":
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self._first, signal.SIGKILL)
        for member in self.members:
            member.process.kill()
            member.process.wait()
        self._init.wait()

    def start(
        self,
        jdk: Jdk,
        *options: str,
        agent: str | None = "",
        program: Sequence[str] = ("Puppet",),
        classes: Path | None = None,
        wrapper: Sequence[str] = (),
    ) -> Member:
        folder = self.folder / f"jvm{len(self.members)}"
        folder.mkdir()
        folder.chmod(0o777)
        all_options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", *options]
        all_options += [] if agent is None else [agent_option(agent)]
        member = Member(
            jdk, folder, all_options, program, 600, [*self.enter, *wrapper], classes=classes
        )
        self.members.append(member)
        member.find()
        if agent is not None:
            member.await_recording()
        return member

    def jfrview(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        return run(*self.enter, TOOL, *words)
