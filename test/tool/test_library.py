"""The library's examples, its surface, and what the JDK makes of its files."""

import re
import shutil
import subprocess

import pytest

from harness.jdks import run
from harness.paths import BUILD, EXAMPLES, ROOT
from support.recordings import shop
from support.tools import jdk_tool, opens_in_every_jdk, output_of, require_jdk, saved, values


def example(name, *words):
    result = run(EXAMPLES / name, *words)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_histogram_is_that_of_the_jdk(fresh_recording):
    jdk, path = require_jdk(25), fresh_recording("25-chunks")
    theirs = run(jdk.tool("java"), "-cp", jdk.classes("modern"), "Histogram", path).stdout
    assert example("histogram", path) == theirs != ""


@pytest.mark.jdks(8, 25)
def test_a_running_jvm_is_a_source(launch, tmp_path):
    jvm = launch()
    jvm.tell("tick 3 hello")
    example("drop_events", "jdk.ActiveSetting", str(jvm.pid), tmp_path / "live.jfr")
    assert jdk_tool("print", "--events", "Tick", tmp_path / "live.jfr").count("hello") == 3


def test_writing_an_event(tmp_path):
    example("write_event", tmp_path / "order.jfr")
    for printed in opens_in_every_jdk(tmp_path / "order.jfr"):
        assert re.search(
            r"duration = 12\.0+ ms.*size = 2\.0 kB.*Cart.order\(int\) line: 42", printed, re.S
        )


def test_dropping_a_type(tmp_path):
    example("drop_events", "jdk.ExecutionSample", saved(tmp_path, shop()), tmp_path / "less.jfr")
    assert values(
        "query", 'SELECT eventType, COUNT(*) FROM "*" GROUP BY 1 ORDER BY 1', tmp_path / "less.jfr"
    ) == [
        ("jdk.JavaMonitorEnter", 4),
        ("jdk.ObjectAllocationSample", 4),
    ]


def test_the_jdk_reads_all_field_types_as_we_do(tmp_path):
    subprocess.run(
        [BUILD / "test/library_tests", "[for-the-jdk]"], cwd=tmp_path, check=True, timeout=60
    )
    path = tmp_path / "random.jfr"
    assert [text.count("\nrandom.T") + 1 for text in opens_in_every_jdk(path)] == [60] * 4
    same = jdk_tool("print", "--json", path) == output_of("print", "--json", "--secrets=show", path)
    assert same


def test_it_shows_nothing_but_itself():
    symbols = run(
        shutil.which("nm"), "-DC", "--defined-only", "-j", BUILD / "libjfrview_jfr.so"
    ).stdout
    assert {re.match(r"\w+::\w+", line)[0] for line in symbols.splitlines()} == {"jfrview::jfr"}
    assert not re.search("absl|fmt::", symbols)
    headers = "".join(path.read_text() for path in (ROOT / "include/jfrview").iterdir())
    assert [
        name
        for name in re.findall(r"#include .(.*).", headers)
        if not re.fullmatch(r"\w+|jfrview/\w+\.h", name)
    ] == []
