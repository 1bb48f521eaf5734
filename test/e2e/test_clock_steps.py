"""The wall clock of a running JVM is set forward or back."""

import datetime
import json
import struct
import time

import pytest

from harness.jdks import run
from harness.paths import BUILD
from support.tools import answer, jdk_events, jdk_tool, output_of, values

HOUR = 3600
TICKS = "SELECT text, endTime FROM Tick"


class Clock:
    def __init__(self, folder):
        self.file, self.shift = folder / "shift", 0
        self.file.write_bytes(bytes(8))
        self.variables = {
            "LD_PRELOAD": str(BUILD / "test/libshift_clock.so"),
            "CLOCK_SHIFT": str(self.file),
        }

    def wrapper(self):
        return ["env", *(f"{name}={value}" for name, value in self.variables.items())]

    def step(self, seconds):
        self.shift += seconds
        with open(self.file, "r+b") as file:
            file.write(struct.pack("q", self.shift * 10**9))

    def now(self):
        return time.time() + self.shift


def seconds(text):
    return datetime.datetime.fromisoformat(text).timestamp()


def tick(jvm, clock, text):
    """Gives the times between which it happened, and makes it readable."""
    before = clock.now()
    jvm.tell(f"tick 1 {text}")
    after = clock.now()
    if jvm.jdk.version < 17:
        jvm.tell("rotate")
    jvm.ask("JFR.view types")
    return before - 0.2, after + 0.2


def asked_both_ways(jvm, clock, *options):
    live = json.loads(jvm.ask(f"JFR.query format=json {' '.join(options)} {TICKS}"))
    tool = run(
        BUILD / "test/dynamic_jfrview",
        "query",
        "format=json",
        *options,
        TICKS,
        str(jvm.pid),
        **clock.variables,
    )
    return [live, json.loads(tool.stdout)]


def times_of(reply):
    return {row["text"]: seconds(row["endTime"]) for row in reply["rows"]}


@pytest.fixture
def clock(tmp_path):
    return Clock(tmp_path)


def stepped(launch, clock, step):
    # JFR deletes chunks by the wall clock.
    jvm = launch(agent="rotate=1h,maxage=0", wrapper=clock.wrapper())
    old = tick(jvm, clock, "old")
    time.sleep(1.5)
    clock.step(step)
    time.sleep(2.5)
    return jvm, old, tick(jvm, clock, "new")


def test_after_a_step_forward_events_have_the_time_that_the_clock_showed(launch, clock, tmp_path):
    jvm, old, new = stepped(launch, clock, HOUR)
    for reply in asked_both_ways(jvm, clock, "maxage=1m"):
        assert list(times_of(reply)) == ["new"]
        assert any("jumped forward by 1 h 0 m" in note["message"] for note in reply["notes"])
    for reply in asked_both_ways(jvm, clock, "maxage=0"):
        times = times_of(reply)
        assert (old[0] < times["old"] < old[1], new[0] < times["new"] < new[1]) == (True, True)
    output_of("assemble", str(jvm.pid), path := tmp_path / "stepped.jfr")
    assert times_of(answer("query", TICKS, path)) == pytest.approx(times, abs=0.2)
    assert [text for text, _ in values("query", "maxage=1m", TICKS, path)] == ["new"]
    if jvm.jdk.version >= 17:
        assert len(jdk_events("Tick", path)) == 2
        assert output_of("print", "--events=Tick", path) == jdk_tool(
            "print", "--events", "Tick", path
        )


def test_after_a_step_back_the_last_seconds_are_still_the_last(launch, clock):
    jvm, old, new = stepped(launch, clock, -HOUR)
    # The JVM does not say how far it went back, so only the present tells.
    slack = 2
    for reply in asked_both_ways(jvm, clock, "maxage=0"):
        times = times_of(reply)
        assert new[0] < times["new"] < new[1] + slack
        assert old[0] - HOUR < times["old"] < old[1] - HOUR + slack
        assert "clock" in [note["code"] for note in reply["notes"]]
        assert reply["rows"][0]["text"] == "old"
    for reply in asked_both_ways(jvm, clock, "maxage=3900ms"):
        assert list(times_of(reply)) == ["new"]
