"""The JDKs on this machine."""

import functools
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.paths import BUILD, CACHE, WORKLOADS

VERSIONS = (8, 11, 17, 21, 25)


def environment(**overrides: str) -> dict[str, str]:
    """A fixed zone and locale, and none of the machine's own Java options."""
    return {"PATH": os.environ["PATH"], "TZ": "UTC", "LC_ALL": "C.UTF-8", **overrides}


def run(
    *command: str | Path, timeout: float = 120, **variables: str
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
    )


def class_path(*entries: Path) -> Path:
    return Path(":".join(map(str, entries)))


@dataclass(frozen=True)
class Jdk:
    version: int
    home: Path

    def tool(self, name: str) -> Path:
        return self.home / "bin" / name

    def classes(self, subfolder: str = "", libraries: Sequence[Path] = ()) -> Path:
        """The workloads, compiled by this JDK."""
        sources = sorted((WORKLOADS / subfolder).glob("**/*.java" if subfolder else "*.java"))
        digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
        folder = BUILD / "workloads" / f"{self.version}-{digest[:12]}"
        if not folder.exists():
            folder.parent.mkdir(exist_ok=True)
            scratch = Path(tempfile.mkdtemp(dir=folder.parent))
            result = run(
                self.tool("javac"), "-cp", class_path(scratch, *libraries), "-d", scratch, *sources
            )
            if result.returncode != 0:
                raise RuntimeError(result.stderr)
            scratch.chmod(0o755)
            try:
                scratch.rename(folder)
            except OSError:  # Another test process was quicker.
                shutil.rmtree(scratch)
        return folder


def all_jdks(versions: Sequence[int] = VERSIONS) -> list[Jdk]:
    return [
        find_jdk(version) or sys.exit(f"JDK {version} is missing; scripts/get-jdks gets it")
        for version in versions
    ]


def candidate_homes() -> list[Path]:
    homes = [Path(home) for home in os.environ.get("JFRVIEW_JDKS", "").split(":") if home]
    for prefix in sorted(CACHE.glob("jdks/*")):
        homes.append(prefix / "lib/jvm" if (prefix / "lib/jvm").is_dir() else prefix)
    if os.environ.get("JAVA_HOME"):
        homes.append(Path(os.environ["JAVA_HOME"]))
    return homes + sorted(Path("/usr/lib/jvm").glob("*"))


@functools.cache
def version_of(home: Path) -> int | None:
    if not (home / "bin/javac").exists() or not (home / "bin/jcmd").exists():
        return None
    found = re.search(r'version "(?:1\.)?(\d+)', run(home / "bin/java", "-version").stderr)
    return int(found[1]) if found else None


@functools.cache
def find_jdk(version: int) -> Jdk | None:
    homes = (home for home in candidate_homes() if version_of(home) == version)
    return next((Jdk(version, home) for home in homes), None)
