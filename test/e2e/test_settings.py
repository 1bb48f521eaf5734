"""The agent's own settings, alone and merged with those of other recordings."""

import json
import re
import stat

import pytest

from harness.heaps import options_of
from harness.jdks import run
from harness.jvm import wait_until
from support.tools import answer, note_codes, output_of, values
from support.users import NOBODY, require_root

SECRET = "kept-out-of-recordings"
WITH_SECRET = ["env", f"DB_PASSWORD={SECRET}", "COLOUR=teal"]
PRIVATE_EVENTS = ["InitialEnvironmentVariable", "InitialSystemProperty", "SystemProcess"]


def settings_file(path, **events):
    settings = "".join(
        f'<event name="jdk.{name}"><setting name="enabled">{str(on).lower()}</setting>'
        '<setting name="period">everyChunk</setting></event>'
        for name, on in events.items()
    )
    path.write_text(f'<configuration version="2.0">{settings}</configuration>')
    return path


def dump_of(jvm, name):
    path = jvm.folder / f"{name}-{len(list(jvm.folder.glob('*.jfr')))}.jfr"
    jvm.ask(f"JFR.dump name={name} filename={path}")
    return path


def counts(path, events):
    return [values("query", f"SELECT COUNT(*) FROM {one}", path)[0][0] for one in events]


def own_settings(jvm):
    text = jvm.ask("JFR.check name=jfrview verbose=true")
    return dict(re.findall(r"\(jdk\.(\w+)\)\n\s+\[(.*)\]", text))


def test_no_recording_gains_secrets_and_the_views_still_answer(launch, tmp_path):
    theirs = settings_file(tmp_path / "theirs.jfc", **dict.fromkeys(PRIVATE_EVENTS, False))
    start = f"-XX:StartFlightRecording=name=theirs,settings={theirs}"
    jvm = launch(start, "-Dshop.size=7", wrapper=WITH_SECRET)
    for ask in (
        lambda *words: json.loads(jvm.ask(" ".join(["JFR.view", *words, "format=json"]))),
        lambda *words: answer("view", *words, str(jvm.pid)),
    ):
        variables = {row["key"]: row["value"] for row in ask("environment-variables")["rows"]}
        assert (variables["COLOUR"], variables["DB_PASSWORD"]) == ("teal", "****")
        assert {"key": "shop.size", "value": "7"} in ask("system-properties")["rows"]
        assert "shop.size" in str(ask("jdk.InitialSystemProperty")["rows"])
        processes = {row["pid"]: row["commandLine"] for row in ask("system-processes")["rows"]}
        assert processes[str(jvm.pid)].endswith(" Puppet")
        views = {one["view"]: one for one in ask("all-views")["views"]}
        assert len(views["environment-variables"]["rows"]) == len(variables)
        assert "Environment" not in str(views["events-by-count"]["rows"])
    query = "SELECT value FROM InitialEnvironmentVariable WHERE key = 'DB_PASSWORD'"
    assert values("query", "--secrets=show", query, str(jvm.pid)) == [(SECRET,)]
    for name in ("theirs", "jfrview"):
        dump = dump_of(jvm, name)
        assert counts(dump, PRIVATE_EVENTS) == [0, 0, 0]
        assert SECRET.encode() not in dump.read_bytes()
    assert note_codes("view", "environment-variables", dump) == ["switched-off"]


@pytest.mark.jdks(8, 17, 25)
def test_the_properties_are_those_that_jfr_would_record(launch):
    told, recorded = launch(), launch("-XX:StartFlightRecording=name=theirs")
    keys = [
        {row["key"] for row in answer("view", "system-properties", str(jvm.pid))["rows"]}
        for jvm in (told, recorded)
    ]
    assert keys[0] == keys[1]
    assert "live" not in note_codes("view", "system-properties", str(recorded.pid))


@pytest.mark.jdks(11, 25)
def test_what_another_recording_has_switched_off_for_its_secrets_stays_off(launch, tmp_path):
    theirs = settings_file(tmp_path / "theirs.jfc", JVMInformation=False, CPULoad=True)
    jvm = launch(f"-XX:StartFlightRecording=name=theirs,settings={theirs}", f"-Dpw={SECRET}")
    jvm.tell("rotate")
    assert counts(dump_of(jvm, "theirs"), ["JVMInformation"]) == [0]
    jvm.ask("JFR.stop name=theirs")
    wait_until(lambda: "enabled=true" in own_settings(jvm)["JVMInformation"], "it is on again")
    jvm.ask(f"JFR.start settings={theirs}")
    wait_until(lambda: "enabled=false" in own_settings(jvm)["JVMInformation"], "it is off")


@pytest.mark.jdks(8, 25)
def test_named_settings_mean_what_they_say_but_for_the_secrets(launch, jdk, tmp_path):
    for name in ("default", "profile.jfc", next(jdk.home.glob("**/jfr/profile.jfc"))):
        settings = own_settings(launch(agent=f"settings={name}"))
        assert "enabled=true" in settings["ThreadDump"]
        assert ["enabled=false" in settings[event] for event in PRIVATE_EVENTS] == [True] * 3
    mine = settings_file(tmp_path / "default.jfc", InitialEnvironmentVariable=True)
    jvm = launch(agent=f"settings={mine}", wrapper=WITH_SECRET)
    assert SECRET.encode() in dump_of(jvm, "jfrview").read_bytes()


def test_the_repository_is_private_from_its_first_moment(launch, tmp_path):
    require_root()
    base = tmp_path / "base"
    jvm = launch(agent=f"repository={base},keep={tmp_path}/keep,log={tmp_path}/log")
    jvm.tell("tick 1 a", "rotate")

    def open_to_others():
        made = [
            base,
            *base.rglob("*"),
            *tmp_path.glob("keep/*"),
            tmp_path / "keep",
            tmp_path / "log",
        ]
        return [path for path in made if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o77]

    (repository,) = base.iterdir()
    assert stat.S_IMODE(repository.stat().st_mode) == 0o700
    wait_until(lambda: not open_to_others(), "the new chunk is private too", 5)
    as_nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    assert "Permission denied" in run(*as_nobody, "cat", min(repository.glob("20*"))).stderr
    if jvm.jdk.version >= 17:
        assert f"jdk.jfr.repository={repository}" in jvm.ask("VM.system_properties")
    jvm.stop()
    assert open_to_others() == []


def slow_reads(jvm):
    jvm.send("go")
    jvm.expect("ready")
    query = "SELECT COUNT(*) FROM SocketRead WHERE HAS_FRAME(stackTrace, '%slowRead%')"
    return answer("query", query, str(jvm.pid))


def test_every_slow_call_is_kept(launch):
    reply = slow_reads(launch(agent="rotate=1h", program=["Faults", "sockets"]))
    assert list(reply["rows"][0].values()) == [20]
    assert "throttled" not in [note["code"] for note in reply["notes"]]


@pytest.mark.jdks(25)
def test_beside_a_throttled_recording_there_is_no_flood_and_a_note(launch):
    jvm = launch("-XX:StartFlightRecording=name=theirs", program=["Faults", "sockets"])
    assert "throttled" in [note["code"] for note in slow_reads(jvm)["notes"]]
    rate = "SELECT COUNT(*), DIFF(endTime) FROM SocketRead"
    ((reads, nanos),) = values("query", rate, str(jvm.pid))
    # The program makes about 2,500 a second.
    assert reads / (nanos / 1e9) < 300


def frames_kept(jvm):
    jvm.tell("deep 200")
    return len(
        answer("query", "SELECT stackTrace FROM Values", str(jvm.pid))["rows"][0]["stackTrace"]
    )


def test_stacks_are_deep_unless_the_user_has_chosen(launch):
    assert frames_kept(launch()) > 200
    assert frames_kept(launch("-XX:FlightRecorderOptions=stackdepth=64")) <= 64


def test_old_objects_have_their_sites(launch):
    jvm = launch(agent="rotate=1h")
    jvm.tell("leak", "leak")
    assert "Puppet.leak()" in output_of("view", "memory-leaks-by-site", str(jvm.pid))


@pytest.mark.jdks(21, 25)
def test_no_old_objects_under_generational_zgc(launch, jdk):
    generational = options_of("generational Z" if jdk.version == 21 else "Z")
    assert "enabled=false" in own_settings(launch(*generational))["OldObjectSample"]
    if jdk.version == 21:
        assert "enabled=true" in own_settings(launch(*options_of("Z")))["OldObjectSample"]
