"""mcp, with the official SDK as its client, and with messages that no SDK would send."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.jvm import wait_until
from harness.paths import CACHE, ROOT, TOOL
from support.recordings import shop
from support.tools import answer, saved, skip

SDK = CACHE / "mcp-sdk-1.32.3/node_modules"


@pytest.fixture
def assistant(tmp_path):
    """Makes calls of a name and arguments. Gives each one's text, with "Error: " if it failed."""
    if not SDK.exists():
        skip("the SDK is not installed; scripts/test gets it")
    (tmp_path / "node_modules").symlink_to(SDK)
    client = shutil.copy(Path(__file__).parent / "mcp_client/client.mjs", tmp_path)
    # As the manual tells users to configure it.
    config = re.search(r"```json\n(.*?)```", (ROOT / "docs/mcp.md").read_text(), re.S)[1]
    server = json.loads(config)["mcpServers"]["jfrview"]

    def ask(*calls):
        result = subprocess.run(
            ["node", client, TOOL.parent / server["command"], *server["args"]],
            input=json.dumps([{"name": name, "arguments": given} for name, given in calls]),
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (result.returncode, result.stderr) == (0, "")
        reply = json.loads(result.stdout)
        ask.tools = reply["tools"]
        return [
            one.get("code") or "Error: " * one["isError"] + one["content"][0]["text"]
            for one in reply["results"]
        ]

    return ask


@pytest.mark.jdks(25)
def test_an_assistant_finds_the_cause_of_a_hang(assistant, jdk, launch):
    jvm = launch("-Ddb.password=hunter2", program=["Incidents"], classes=jdk.classes("incidents"))
    jvm.tell("monitor")
    wait_until(lambda: "auditWhileLocked" in str(answer("triage", str(jvm.pid))), "it is a finding")
    source = {"source": jvm.pid}
    listed, triage, blockers, count, fields, events, views, flags = assistant(
        ("list", {}),
        ("triage", {**source, "maxage": "5m", "from": None}),
        ("view", {**source, "view": "blockers"}),
        ("query", {**source, "sql": "SELECT SUM(weight) FROM THREADS() WHERE state = 'lock'"}),
        ("schema", {**source, "event": "SocketRead"}),
        ("schema", source),
        ("schema", {}),
        ("query", {**source, "sql": "SELECT jvmArguments FROM JVMInformation"}),
    )
    assert re.search(rf"^{jvm.pid} +Incidents", listed, re.M)
    assert "auditWhileLocked" in triage and "auditWhileLocked" in blockers
    assert "| 6 |" in count and "Note: The newest data is" in count
    assert "bytesRead" in fields and "jdk.ZAllocationStall" in events
    assert "- hot-methods: " in views
    assert not any("cut off" in one or "more than these" in one for one in (events, views))
    assert "db.password=" in flags and "hunter2" not in flags
    assert [tool["name"] for tool in assistant.tools] == [
        "list",
        "triage",
        "view",
        "query",
        "schema",
    ]
    assert all(tool["annotations"]["readOnlyHint"] for tool in assistant.tools)


def test_answers_are_bounded_and_say_so(assistant, tmp_path):
    source = {"source": str(saved(tmp_path, shop()))}
    join = 'FROM (SELECT startTime AS a FROM "*") JOIN (SELECT startTime AS b FROM "*") ON TRUE'
    usual, own, wide, whole, asked, names = assistant(
        ("query", {**source, "sql": f"SELECT a {join}"}),
        ("query", {**source, "sql": f"SELECT a {join} LIMIT 5000"}),
        ("query", {**source, "sql": f"SELECT '{'é' * 500}' AS text, a {join}", "limit": 200}),
        ("view", {**source, "view": "hot-methods"}),
        ("query", {**source, "sql": f"SELECT a {join}", "limit": 40}),
        ("query", {**source, "sql": "SELECT 'A_B$c(byte[])|' FROM ExecutionSample GROUP BY 1"}),
    )
    assert asked.count("\n| ") == 2 + 40 and "There are more than these 40 rows." in asked
    assert "| A_B$c(byte[])\\| |" in names
    assert usual.count("\n| ") == 2 + 25 and "There are more than these 25 rows." in usual
    assert own.count("\n| ") == 2 + 200 and "There are more than these 200 rows." in own
    assert len(wide.encode()) < 17_000 and "[This is cut off here" in wide
    assert "cut off" not in whole and "more than" not in whole


def test_what_it_refuses(assistant, tmp_path):
    path = saved(tmp_path, shop())
    os.mkfifo(tmp_path / "pipe")
    view = {"source": str(path), "view": "gc"}
    cases = [
        ("view", {**view, "secrets": "show"}, "unknown argument 'secrets'"),
        ("view", {**view, "roots": "true"}, "unknown argument 'roots'"),
        ("view", {**view, "views": "/etc/passwd"}, "unknown argument 'views'"),
        ("view", {**view, "compare": str(path)}, "compare"),
        ("view", {**view, "limit": 0}, "limit must be from 1 to 200"),
        ("view", {**view, "maxage": ["1m"]}, "must be a string or a number"),
        ("view", {**view, "view": "all-views"}, "one view at a time"),
        ("view", {**view, "view": "hot-metods"}, "hot-methods"),
        ("view", {**view, "source": "-"}, "the source must be"),
        ("view", {**view, "source": str(tmp_path / "pipe")}, "the source must be"),
        ("view", {"view": "gc"}, "the argument source is missing"),
        ("query", {"source": str(path), "sql": "SELECT FROM"}, "1:8"),
    ]
    *texts, unknown = assistant(*[case[:2] for case in cases], ("attach", {}))
    assert [
        text
        for text, case in zip(texts, cases, strict=True)
        if not re.match(f"Error: .*{case[2]}", text)
    ] == []
    assert unknown == -32602


def test_bad_messages_get_errors_and_the_server_goes_on():
    call = b'{"jsonrpc":"2.0","id":%b,"method":%b}'
    cases = [
        (b"hello", None, -32700),
        (b"[" * 100_000, None, -32700),
        (b"\xff\xfe", None, -32700),
        (b'"' + b"x" * 2_000_000 + b'"', None, -32600),
        (b"[]", None, -32600),
        (b'{"id":1,"method":"ping"}', 1, -32600),
        (call % (b"{}", b'"ping"'), None, -32600),
        (call % (b"2", b"7"), 2, -32600),
        (call % (b'"a\\n"', b'"nothing\xff"'), "a\n", -32601),
        (call % (b"3", b'"tools/call"'), 3, -32602),
        (call % (b"4", b'"tools/call","params":[]'), 4, -32602),
        (call % (b"5", b'"tools/call","params":{"name":"list","arguments":7}'), 5, -32602),
    ]
    silent = [b"", b'{"jsonrpc":"2.0","method":"x"}', b'{"jsonrpc":"2.0","id":1,"result":{}}']
    start = call % (b"9007199254740991", b'"initialize","params":{"protocolVersion":"1999"}')
    lines = [*(case[0] for case in cases), *silent, start]
    result = subprocess.run(
        [TOOL, "mcp"], input=b"\r\n".join(lines), capture_output=True, timeout=60
    )
    *errors, last = map(json.loads, result.stdout.decode().splitlines())
    assert [(one["id"], one["error"]["code"]) for one in errors] == [case[1:] for case in cases]
    assert (last["id"], last["result"]["protocolVersion"]) == (2**53 - 1, "2025-11-25")
    assert (result.returncode, result.stderr) == (0, b"")
