"""Running jfrview, and the JDK's tool as the oracle."""

import os

import pytest

from harness.jdks import find_jdk, run
from harness.paths import TOOL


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
