"""list, triage all and watch, on a host of their own."""

import contextlib
import json
import re

import pytest

from harness.jvm import wait_until
from harness.namespace import Namespace
from harness.paths import TOOL
from support.terminal import Terminal
from support.tools import require_jdk
from support.users import AS_NOBODY, require_root

pytestmark = pytest.mark.xdist_group("many-jvms")


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    require_root()
    old, new = require_jdk(8), require_jdk(25)
    with Namespace(tmp_path_factory.mktemp("host")) as space:
        space.jvms = {
            "plain": space.start(new, agent=None),
            "orders": space.start(old, "-Dcatalina.base=/srv/orders"),
            "shop-web": space.start(new, agent="service=shop-web", wrapper=AS_NOBODY),
            "shop-api": space.start(new, agent="service=shop-api"),
            "own": space.start(
                new, "-XX:StartFlightRecording", "-Dcatalina.base=/a/own", agent=None
            ),
        }
        space.jvms["shop-api"].tell("deadlock")
        for name in ("orders", "shop-web", "shop-api"):
            space.jvms[name].tell(f"tick 2 {name}", "rotate")
        wait_until(lambda: listed(space)["shop-api"]["rule"] == "deadlock", "the deadlock is seen")
        wait_until(lambda: listed(space)["own"]["checked"], "the last has flushed")
        yield space


def json_of(host, command, *words):
    result = host.jfrview(command, "--format=json", *words)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def listed(host):
    return {row["service"]: row for row in json_of(host, "list")["views"][0]["rows"]}


def test_list_has_services_signs_and_findings(host):
    rows = listed(host)
    assert sorted(rows) == ["Puppet", "orders", "own", "shop-api", "shop-web"]
    assert (rows["Puppet"]["checked"], rows["Puppet"]["cpu"]) == (False, None)
    signs = json_of(host, "triage", host.jvms["shop-web"].name)["vitalSigns"]
    assert rows["shop-web"]["heapLimit"] == signs["heapLimit"] > 0
    assert rows["shop-api"]["severity"] == "critical"
    text = host.jfrview("list").stdout
    assert re.search(r"^\d+ +shop-api +25\S* +yes .* CRITICAL.*[Dd]eadlock", text, re.M)
    assert re.search(r"^\d+ +Puppet .* no .* Not checked: it does not record$", text, re.M)


def test_list_and_metrics_have_no_jvm_pause(tmp_path):
    require_root()
    with Namespace(tmp_path) as space:
        jvm = space.start(require_jdk(8), agent="rotate=1h")
        jvm.tell("rotate")
        chunks = jvm.chunk_files()
        assert listed(space)["Puppet"]["checked"]
        assert f'jfrview_up{{service="Puppet",source="{jvm.name}"}} 1' in (
            space.jfrview("metrics", "all").stdout
        )
        assert jvm.chunk_files() == chunks
        space.jfrview("triage", "all")
        assert jvm.chunk_files() != chunks


def test_triage_of_all_is_worst_first(host):
    sick = host.jvms["shop-api"].name
    result = host.jfrview("triage", "all")
    lines = result.stdout.splitlines()
    assert result.returncode == 0 and len(lines) == 8
    assert lines[2].split()[:2] == [sick, "shop-api"] and "does not record" in lines[6]
    assert lines[7].startswith("4 of 5 JVMs were checked, and ")
    assert lines[7].endswith(f"Next: jfrview triage {sick}")
    assert all(len(line) <= 80 for line in lines_of(host, "triage", "--width=80", "all")[:-1])

    all_of_them, alone = json_of(host, "triage", "all"), json_of(host, "triage", sick)
    first = all_of_them["rows"][0]
    assert (first["pid"], first["service"]) == (int(sick), "shop-api")
    assert [first[key] for key in ("rule", "finding")] == [
        alone["rows"][0][key] for key in ("rule", "finding")
    ]
    assert len(all_of_them["jvms"]) == 5 and all_of_them["partial"]
    assert "writes no recording" in host.jfrview("triage", "--format=csv", "all").stderr
    assert host.jfrview("triage", "--fail-on=critical", "all").returncode == 3


def lines_of(host, *words):
    return host.jfrview(*words).stdout.splitlines()


def test_a_name_picks_by_service(host):
    assert len(json_of(host, "triage", "name:shop-*")["jvms"]) == 2
    assert "\nTriage of " in host.jfrview("triage", "name:orders").stdout
    sql = "SELECT text, COUNT(*) AS n FROM Tick GROUP BY 1"
    assert len(json_of(host, "query", sql, "name:shop-*")["rows"]) == 2
    everything = json_of(host, "query", sql, "all", "name:orders")
    assert [row["n"] for row in everything["rows"]] == [2, 2, 2]
    assert any("writes no recording" in note["message"] for note in everything["notes"])
    assert "shop-web" in host.jfrview("view", "status", "name:*web").stdout

    nothing = host.jfrview("view", "gc", "name:shop")
    assert nothing.returncode == 1 and "no running JVM matches name:shop." in nothing.stderr
    several = host.jfrview("record", "name:shop-*")
    assert several.returncode == 2 and "takes one JVM, but name:shop-* matches 2" in several.stderr


def test_a_file_called_all_comes_first(host):
    assert host.jfrview("assemble", "name:orders", "all").returncode == 0
    try:
        assert len(json_of(host, "query", "SELECT text FROM Tick GROUP BY 1", "all")["rows"]) == 1
    finally:
        (host.folder / "all").unlink()


def test_watch_starts_from_the_list(host):
    with contextlib.closing(Terminal(*host.enter, TOOL, "watch", columns=120)) as terminal:
        terminal.shows(r"^> \d+ +Puppet.*shop-api[^\n]*CRITICAL")
        terminal.press("\r")
        terminal.shows("writes no recording to disk.*^> ")
        terminal.press("jj")
        terminal.shows(r"^> \d+ +shop-web")
        terminal.press("\r")
        terminal.shows(rf"^LIVE [^\n]* {host.jvms['shop-web'].name}$.*Heap after GC")
        terminal.press("l")
        terminal.shows(r"^> \d+ +shop-web")
        terminal.press("q")
        assert terminal.exit_status() == 0
        assert terminal.state() == terminal.first_state


def test_jvms_that_hang_are_the_first_and_hide_no_other(tmp_path):
    require_root()
    with Namespace(tmp_path) as space:
        nothing = space.jfrview("triage", "all")
        assert nothing.returncode == 1 and "no running JVM matches all" in nothing.stderr
        well, frozen = (space.start(require_jdk(25), agent=f"service={one}") for one in "ab")
        for jvm in (well, frozen):
            jvm.tell("rotate")
        frozen.freeze()

        def verdicts():
            return [
                (one["service"], one["rule"]) for one in json_of(space, "triage", "all")["jvms"]
            ]

        wait_until(lambda: verdicts()[0] == ("b", "no-data"), "the stopped JVM stands first")
        assert [one["checked"] for one in json_of(space, "triage", "all")["jvms"]] == [True, True]
