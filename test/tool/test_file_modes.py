"""A file that can hold secrets is its owner's alone. Any other follows the umask."""

import os
import stat

import pytest

from harness.jdks import run
from harness.paths import EXAMPLES
from support.recordings import shop
from support.tools import output_of, saved

PRIVATE, BY_UMASK = 0o600, 0o664


@pytest.fixture
def folder(tmp_path):
    before = os.umask(0o002)
    (tmp_path / "out").mkdir()
    yield tmp_path / "out"
    os.umask(before)


def modes_in(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "mode"),
    [
        ("assemble {source} {out}/a.jfr", PRIVATE),
        ("disassemble --max-chunks 1 --output {out} {source}", PRIVATE),
        ("scrub {source} {out}/a.jfr", PRIVATE),
        ("scrub --pseudonymize {source} {out}/a.jfr", PRIVATE),
        ("scrub --redact-secrets {source} {out}/a.jfr", BY_UMASK),
        ("report --secrets show --output {out}/a.html {source}", PRIVATE),
        ("report --output {out}/a.html {source}", BY_UMASK),
        *[
            (f"flame --secrets {how} --output {{out}}/a.{ending} {{source}}", mode)
            for how, mode in [("show", PRIVATE), ("mask", BY_UMASK)]
            for ending in ("html", "txt", "pprof")
        ],
    ],
)
def test_the_tool(command, mode, folder, tmp_path):
    source = saved(tmp_path, shop())
    output_of(*(word.format(source=source, out=folder) for word in command.split()))
    assert modes_in(folder) == {mode}


def test_a_copy_by_the_library(folder, tmp_path):
    run(EXAMPLES / "drop_events", "jdk.ExecutionSample", saved(tmp_path, shop()), folder / "a.jfr")
    assert modes_in(folder) == {PRIVATE}


def test_a_new_recording_by_the_library(folder):
    run(EXAMPLES / "write_event", folder / "a.jfr")
    assert modes_in(folder) == {BY_UMASK}
