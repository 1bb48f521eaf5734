"""Running jfrview, and the JDK's tool as the oracle."""

import gzip
import json
import os

import pytest

from harness.jdks import find_jdk, run
from harness.paths import PUBLIC_RECORDINGS, TOOL


def skip(reason):
    """In CI everything must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_jdk(version):
    return find_jdk(version) or skip(f"JDK {version} is not installed; scripts/get-jdks gets it")


def jfrview(*words, **variables):
    return run(TOOL, *words, **variables)


def view(*words):
    result = jfrview("view", *words)
    assert result.returncode == 0, result.stderr
    return result.stdout


def answer(*words):
    """The JSON of `jfrview view` or `jfrview query`."""
    result = jfrview(words[0], "--format", "json", *words[1:])
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def values(*words):
    return [tuple(row.values()) for row in answer(*words)["rows"]]


def saved(folder, *chunks):
    path = folder / "made.jfr"
    path.write_bytes(b"".join(map(bytes, chunks)))
    return path


def public_recording(name, folder):
    packed = PUBLIC_RECORDINGS / f"{name}.jfr.gz"
    if not packed.exists():
        skip(f"{packed} is absent")
    return saved(folder, gzip.decompress(packed.read_bytes()))


def oracle(*words):
    jfr = require_jdk(25).tool("jfr")
    result = run(
        jfr,
        "-J-Duser.language=en",
        "-J-XX:TieredStopAtLevel=1",
        "-J-XX:+UseSerialGC",
        "view",
        *words,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
