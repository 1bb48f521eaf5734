"""Running jfrview, and the JDK's tool as the oracle."""

import gzip
import json
import os
import re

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


def output_of(*words):
    result = jfrview(*words)
    assert result.returncode == 0, result.stderr
    return result.stdout


def failure_of(*words):
    result = jfrview(*words)
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    return result.stderr


def command_helps():
    """By the command's name."""
    commands = re.findall(r"^  ([a-z]+)  ", output_of("help").partition("Views")[0], re.M)
    return {command: output_of("help", command) for command in commands}


def view(*words):
    return output_of("view", *words)


def note_codes(*words):
    return [note["code"] for note in answer(*words)["notes"]]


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


def largest_only_in_full(names):
    """For tests in which the JDK reads all of a public recording, which is slow for these."""
    largest = ("jmc-metadata_new", "jmc-hotmethods", "grafana-object-allocation-sample")
    return [pytest.param(one, marks=[pytest.mark.full] if one in largest else []) for one in names]


def public_recording(name, folder):
    packed = PUBLIC_RECORDINGS / f"{name}.jfr.gz"
    if not packed.exists():
        skip(f"{packed} is absent")
    return saved(folder, gzip.decompress(packed.read_bytes()))


def run_jfr(*words, version=25):
    # The optimising compiler and G1 only take time in a JVM that lives for a second.
    options = ["-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    return run(require_jdk(version).tool("jfr"), *options, *words)


def jdk_tool(*words):
    result = run_jfr(*words)
    assert result.returncode == 0, result.stderr
    return result.stdout


def jdk_events(name, path):
    """The fields of each event of one type, with whole stacks, as the JDK reads them."""
    printed = jdk_tool("print", "--json", "--stack-depth", "2048", "--events", name, path)
    return [event["values"] for event in json.loads(printed)["recording"]["events"]]


def oracle(*words):
    return jdk_tool("view", *words)


def opens_in_every_jdk(path):
    """What the `jfr print` of each gives."""
    results = [run_jfr("print", path, version=one) for one in (11, 17, 21, 25)]
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 4
    return [result.stdout for result in results]
