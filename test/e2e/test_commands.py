"""The words of JFR.view, and every other request, on one JVM per JDK."""

import itertools
import json
import re

import pytest

from harness.jdks import run
from harness.tables import rows_of
from support.tools import require_jdk


def test_help_lists_views_and_options(puppet):
    text = puppet.jcmd("JFR.view")
    for word in (
        "hot-methods",
        "allocation-by-site",
        "types",
        "maxage=",
        "cell-height=",
        "engine=",
    ):
        assert word in text
    assert puppet.jcmd("help", "JFR.view") == text
    assert puppet.ask("JFR.view -h") == text


def test_help_lists_the_command_once(puppet):
    lines = puppet.jcmd("help").split("\n")
    assert lines.count("JFR.view") == 1
    assert {"JFR.start", "Thread.print", "help"} <= set(lines)
    assert "Impact:" in puppet.jcmd("help", "Thread.print")


def test_layout_options(puppet):
    assert len(rows_of(puppet.jcmd("JFR.view", "test.Tick"))) == 3
    wide = puppet.jcmd("JFR.view", "width=150", "view=Tick", "verbose=true")
    assert 149 <= max(len(line) for line in wide.split("\n") if line.startswith("-")) <= 150
    assert "(number)" in wide
    assert "...read" in puppet.ask("JFR.view Tick width=42 truncate=beginning")
    tall = puppet.ask("JFR.view Tick width=42 cell-height=2")
    assert re.search(r"^\d\d:\d\d: .*\n\d\d  ", tall, re.M)


def test_mistakes_are_named(puppet):
    for words, message in [
        ("hot-method", "no view or event type named 'hot-method'. Did you mean 'hot-methods'?"),
        ("ThreadPrak", "Did you mean 'ThreadPark'?"),
        ("types maxgae=1m", "unknown option 'maxgae'. Did you mean 'maxage'?"),
        ("types maxage=-5s", "option 'maxage' cannot be '-5s'"),
        ("types maxage=20", "with a unit"),
        ("types maxage", "needs a value"),
        ("types --width 80", "options are written key=value"),
        ("types width=1 width=2", "given twice"),
        ("types hot-methods", "only one view can be shown at a time"),
        ("types views=/etc/passwd", "unknown option 'views'"),
        ("types 'width=1", "never closed"),
        ("\x1b[2J", r"named '\u001B[2J'"),
    ]:
        reply = puppet.ask(f"JFR.view {words}")
        assert reply.startswith("Error: ")
        assert message in reply
    assert puppet.jcmd("JFR.view", "nothing").startswith("Error: ")


def test_queries_survive_jcmd(puppet):
    sql = "SELECT text || '  and  ' AS \"two words\", SUM(number) AS n FROM Tick"
    sql += " WHERE text = 'hello' GROUP BY 1"
    reply = puppet.jcmd("JFR.query", "maxage=1h", sql)
    assert reply.startswith(f"Query: {sql}\n")
    assert rows_of(reply) == [{"two words": "hello  and", "n": "6"}]
    assert rows_of(puppet.jcmd("JFR.query", f'"{sql}"')) == rows_of(reply)
    assert {"Name": "number", "Type": "number", "Label": "Number"} in rows_of(
        puppet.jcmd("JFR.query", "SHOW", "FIELDS", "Tick")
    )
    assert "Did you mean 'number'?" in puppet.ask("JFR.query SELECT numbr FROM Tick")
    assert puppet.jcmd("help", "JFR.query") == puppet.ask("JFR.query")


def test_formats_are_clean_for_scripts(puppet):
    reply = json.loads(puppet.jcmd("JFR.view", "Tick", "format=json", "limit=2"))
    assert [row["number"] for row in reply["rows"]] == [1, 2]
    assert puppet.ask("JFR.query format=csv SELECT MAX(number) AS n FROM Tick") == "n\r\n3\r\n"
    assert "\nTimespan: " in puppet.ask("JFR.view Tick format=markdown")
    for line in (
        "JFR.view format=json nothing",
        "JFR.view format=json x=1",
        "JFR.query format=json SELECT",
    ):
        assert list(json.loads(puppet.ask(line))) == ["error"]


def test_engine_jdk(puppet):
    reply = puppet.jcmd("JFR.view", "engine=jdk", "width=70", "jvm-information")
    if puppet.jdk.version >= 21:
        assert "VM Start:" in reply
        assert "Unknown argument 'bogus'" in puppet.ask("JFR.view gc bogus=1 engine=jdk")
    else:
        assert reply.startswith("Error: engine=jdk needs JDK 21")


def test_other_requests_reach_hotspot(puppet, tmp_path):
    assert "java.io.tmpdir=" in puppet.jcmd("VM.system_properties")
    assert "Puppet.work" in run(puppet.jdk.tool("jstack"), str(puppet.pid)).stdout
    assert "java.lang.String" in run(puppet.jdk.tool("jmap"), "-histo", str(puppet.pid)).stdout
    # Only the first word decides.
    assert "Unknown diagnostic command" in puppet.attach("jcmd", "JFR.viewer")
    assert "Could not find JFR.view" in puppet.attach("jcmd", "JFR.check name=JFR.view")


@pytest.mark.parametrize("client", [8, 25])
def test_the_jcmd_of_another_jdk(puppet, client):
    assert " Tick (3)" in puppet.jcmd("JFR.view", "types", jdk=require_jdk(client))
    assert "JFR.view" in puppet.jcmd("help", jdk=require_jdk(client))


def test_long_commands(puppet):
    assert " Tick (3)" in puppet.ask("JFR.view" + " " * 60_000 + "types")
    assert "longer than 65536 bytes" in puppet.ask("JFR.view " + "x" * 1_000_000)


def test_the_agent_misuses_no_jni_call(puppet):
    """The JVM runs with -Xcheck:jni, whose warnings name the thread's own frames or none."""
    puppet.ask("JFR.view types")
    puppet.tell("idle")
    output = puppet.unexpected_output
    assert [
        line
        for line, after in itertools.pairwise([*output, ""])
        if "WARNING" in line and not after.startswith("\tat ")
    ] == []
