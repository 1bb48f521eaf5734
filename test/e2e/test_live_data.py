"""What JFR.view shows of a running JVM: the table, its window, and how fresh it is."""

import datetime
import json
import re
import time
import zoneinfo

import pytest

from harness.jvm import compile_only, wait_until
from harness.tables import rows_of, with_ties_sorted
from support.samples import ALPHA, BETA, await_samples, samples
from support.tools import oracle

# For tests that count chunks.
NO_PERIODIC_ROTATION = "rotate=1h"


def tick_numbers(reply):
    return [int(row["Number"].replace(",", "")) for row in rows_of(reply)]


def reply_once(jvm, line, condition):
    """Asks until the reply meets the condition."""
    replies = []
    wait_until(lambda: replies.append(jvm.ask(line)) or condition(replies[-1]), f"'{line}' fits")
    return replies[-1]


def span_seconds(reply):
    start, end = re.search(r"\nTimespan: (\S+) - (\S+)\n$", reply).groups()
    parse = datetime.datetime.strptime
    return (parse(end, "%H:%M:%S") - parse(start, "%H:%M:%S")).seconds


def test_the_main_job_dumps_no_file(launch):
    jvm = launch(agent=NO_PERIODIC_ROTATION, program=["Busy", "100"])
    # On JDK 8 and 11, asking whether there are samples yet would close a chunk.
    jvm.await_cpu(2.5)
    reply = jvm.jcmd("JFR.view", "hot-methods", "maxage=20m")
    assert reply.split("\n")[1].strip() == "Java Methods that Execute the Most"
    assert any(method.startswith("com.sun.tools.javac.") for method in samples(reply))
    assert 1 <= span_seconds(reply) < 60
    assert re.findall(r"Note: (?!This is from only)", reply) == []
    # The JVM's working and temporary directories hold nothing new but the repository's own chunks.
    ours = {
        path
        for path in jvm.folder.rglob("*")
        if path.is_file() and "busy" not in str(path.parent.name)
    }
    outside = {path.name for path in ours if not path.parent.name.endswith(f"_{jvm.pid}")}
    assert outside == {"stderr.txt"}
    assert all(
        re.fullmatch(r"[\d_]+\.(jfr|part)|threads-\d+\.samples|\.jfrview", path.name)
        for path in ours
        if path.name not in outside
    )
    assert len(jvm.chunk_files()) == 1
    assert (jvm.stop(), jvm.stderr(), jvm.process.stdout.read()) == (143, "", b"")


def test_the_table_is_the_one_that_jdk_25_makes_from_a_dump(launch, tmp_path):
    jvm = launch()
    for task, method in (("alpha", ALPHA), ("beta", BETA)):
        jvm.tell(task)
        await_samples(jvm, 20, method)
    # These chunks outlive the recording, so the data stands still.
    jvm.tell("hold")
    jvm.ask("JFR.stop name=jfrview")
    dump = tmp_path / "dump.jfr"
    dump.write_bytes(b"".join(path.read_bytes() for path in jvm.chunk_files()))
    table, _, notes = jvm.jcmd("JFR.view", "hot-methods").partition("\nNote: ")
    assert ALPHA in samples(table)
    assert with_ties_sorted(table, "Samples", 25) == with_ties_sorted(
        oracle("hot-methods", dump), "Samples", 25
    )
    assert "no recording is running" in notes


def test_maxage_cuts_inside_a_chunk(launch):
    jvm = launch(agent=NO_PERIODIC_ROTATION)
    jvm.tell("alpha")
    jvm.await_cpu(1)
    jvm.tell("beta")
    changed = time.monotonic()
    jvm.await_cpu(0.5)
    wait_until(lambda: time.monotonic() > changed + 2.5, "alpha is outside the window")
    recent = jvm.ask("JFR.view hot-methods maxage=1500ms")
    assert BETA in samples(recent)
    assert ALPHA not in samples(recent)
    assert span_seconds(recent) <= 2
    assert len(jvm.chunk_files()) == 1
    for window in (f"maxage={time.monotonic() - changed + 5:.0f}s", "maxage=0"):
        assert {ALPHA, BETA} <= set(samples(jvm.jcmd("JFR.view", "hot-methods", window)))


def test_a_window_over_several_chunks(launch):
    jvm = launch(agent=NO_PERIODIC_ROTATION)
    for _ in range(3):
        jvm.tell("tick 400 a text that is long enough to be pooled", "rotate", "rotate")
    jvm.tell("tick 5 the last", "late")
    reply = jvm.jcmd("JFR.view", "Tick", "maxage=1h", "width=150")
    assert tick_numbers(reply) == list(range(1, 1206))
    assert {row["Text"] for row in rows_of(reply)} == {
        "a text that is long enough to be pooled",
        "the last",
    }
    assert len(jvm.chunk_files()) >= 7
    assert "latecomer" in jvm.ask("JFR.view test.Late")
    assert " Tick (1205)" in jvm.ask("JFR.view types")

    cut = jvm.ask("JFR.view Tick maxsize=1k")
    assert tick_numbers(cut) == [1201, 1202, 1203, 1204, 1205]
    assert "Note: maxsize (1.0 kB) leaves out the data before" in cut


def test_a_deleted_chunk_is_named_as_a_gap(launch):
    jvm = launch(agent=NO_PERIODIC_ROTATION)
    jvm.tell("tick 1 kept", "rotate")
    before = jvm.chunk_files()
    jvm.tell("tick 1 lost")
    # This is the length of the gap.
    time.sleep(0.5)
    jvm.tell("rotate", "tick 1 kept")
    jvm.chunk_files()[1].unlink()
    reply = jvm.ask("JFR.view Tick")
    assert jvm.chunk_files()[0] == before[0]
    assert tick_numbers(reply) == [1, 3]
    assert "Note: There is no data for" in reply


def test_a_repository_that_moves_twice_between_requests(launch):
    jvm = launch()
    jvm.tell("tick 1 first")
    for place in ("second", "third"):
        jvm.jcmd("JFR.configure", f"repositorypath={jvm.folder / place}")
        jvm.tell(f"tick 1 {place}", "rotate", f"tick 1 {place}")
    reply = jvm.jcmd("JFR.view", "Tick")
    assert tick_numbers(reply) == [1, 2, 3, 4, 5]
    assert len({path.parent for path in jvm.chunk_files()}) == 3


@pytest.mark.jdks(17, 21, 25)
def test_each_request_sees_the_events_just_before_it(launch):
    jvm = launch()
    for count in range(1, 21):
        jvm.tell("tick 1 now")
        assert len(rows_of(jvm.ask("JFR.view Tick"))) == count
    assert len(jvm.chunk_files()) == 1


@pytest.mark.jdks(8, 11)
def test_rotation_comes_at_most_every_ten_seconds(launch):
    jvm = launch(agent=NO_PERIODIC_ROTATION)
    jvm.tell("tick 1 a")
    before_rotation = time.monotonic()
    assert tick_numbers(jvm.ask("JFR.view Tick")) == [1]
    jvm.tell("tick 1 b")
    stale = reply_once(jvm, "JFR.view Tick", lambda reply: " s old" in reply)
    assert tick_numbers(stale) == [1]
    assert re.search(r"Note: The newest data is \d\.\d\d s old: .* at most every 10s", stale)
    assert len(jvm.chunk_files()) == 1
    fresh = reply_once(jvm, "JFR.view Tick", lambda reply: tick_numbers(reply) != [1])
    assert 10 <= time.monotonic() - before_rotation < 20
    assert tick_numbers(fresh) == [1, 2]
    assert "Note" not in fresh


@pytest.mark.jdks(8, 11)
def test_the_rotate_option(launch):
    never, periodic = launch(agent="rotate=false"), launch(agent="rotate=10s")
    assert "rotate=false forbids" in never.ask("JFR.view types")
    assert never.chunk_files() == periodic.chunk_files() == []
    wait_until(periodic.chunk_files, "it rotates by itself", seconds=15)
    never.tell("tick 1 a", "rotate", "tick 1 b")
    reply = never.ask("JFR.view Tick")
    assert tick_numbers(reply) == [1]
    assert "The newest data is" in reply


def test_all_views_live_with_state_from_outside_the_window(launch):
    # JDK 8 and 11 list the processes only in their first chunk.
    jvm = launch("-Ddb.password=x1", "-Xmx128m", agent=f"settings=profile,{NO_PERIODIC_ROTATION}")
    jvm.tell("leak", "leak")

    def views_in(reply):
        return {one["view"]: one for one in json.loads(reply)["views"]}

    def has_the_leak(reply):
        return "byte[]" in [
            row["class"] for row in views_in(reply)["memory-leaks-by-class"]["rows"]
        ]

    views = views_in(reply_once(jvm, "JFR.view all-views format=json", has_the_leak))
    assert len(views) == 83
    assert str(jvm.pid) in [row["pid"] for row in views["system-processes"]["rows"]]
    reply_once(
        jvm, "JFR.view jvm-information maxage=100ms", lambda reply: "before the window" in reply
    )
    for name, expected in (
        ("jvm-information", "password=****"),
        ("system-processes", str(jvm.pid)),
    ):
        assert expected in jvm.ask(f"JFR.view {name} maxage=100ms width=400")
    assert "password=x1" in jvm.ask("JFR.view jvm-information secrets=show width=400")


@pytest.mark.jdks(17, 25)
def test_the_command_for_jcmd_in_a_note_switches_the_event_on(launch):
    jvm = launch()
    command = re.search(r"switched off.* jcmd \d+ (JFR.start .*)", jvm.ask("JFR.view tlabs"))[1]
    assert "Started recording" in jvm.jcmd(*command.split())
    jvm.tell("leak", "rotate")
    assert re.search(r"Inside TLAB Count: [1-9]", jvm.ask("JFR.view tlabs"))


def test_precise_blames_the_inlined_method(launch):
    def share_of_culprit(options):
        jvm = launch("-XX:TieredStopAtLevel=4", "-Xbatch", *compile_only("Puppet"), agent=options)
        jvm.tell("inlined")
        methods = "Puppet.culprit(long)", "Puppet.caller(long)"
        # By then the loop is compiled.
        await_samples(jvm, 30, *methods)
        compiled = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        counts = await_samples(jvm, 80, *methods, window=f"from={compiled}")
        jvm.stop()
        culprit = counts.get("Puppet.culprit(long)", 0)
        return culprit / (culprit + counts.get("Puppet.caller(long)", 0))

    assert share_of_culprit("") > 0.7
    assert share_of_culprit("precise=false") < 0.2


@pytest.mark.jdks(8, 25)
@pytest.mark.parametrize("zone", ["Asia/Kathmandu", "GMT-03:30"])
def test_times_are_in_the_zone_of_the_jvm(launch, zone):
    jvm = launch(f"-Duser.timezone={zone}")
    end = re.search(r" - (\S+)\n$", jvm.ask("JFR.view types"))[1]
    offset = datetime.timezone(-datetime.timedelta(hours=3, minutes=30))
    now = datetime.datetime.now(offset if zone.startswith("GMT") else zoneinfo.ZoneInfo(zone))
    assert end in [f"{now - datetime.timedelta(seconds=ago):%H:%M:%S}" for ago in range(10)]
