"""From ticks to wall time, and from what users type to a window. The cases come from seeds."""

import datetime
import json
import random
import zoneinfo

import pytest

from support.chunks import DURATION, MS, NOON, SECOND, START, THREAD, Chunk, thread
from support.clocks import HotSpotWriter, Machine, recording_of
from support.tools import answer, jdk_tool, jfrview, output_of, saved, values

HOUR = 3600 * SECOND
TICKS = "SELECT number, endTime, duration FROM Tick ORDER BY number"
# Each with a moment at which its clocks go back or forward.
CHANGES = [
    ("Europe/Berlin", "2026-10-25T01:00Z"),
    ("Europe/Berlin", "2026-03-29T01:00Z"),
    ("America/New_York", "2026-11-01T06:00Z"),
    ("Australia/Lord_Howe", "2026-04-04T15:00Z"),
    ("America/Santiago", "2026-04-05T03:00Z"),
    ("Asia/Kathmandu", "2026-06-01T18:15Z"),
]


def nanos(text):
    return round(datetime.datetime.fromisoformat(text).timestamp() * 1e6) * 1000


def iso(time):
    return datetime.datetime.fromtimestamp(time / SECOND, datetime.UTC).isoformat()


def ticks_in(path, *options, zone="UTC"):
    result = jfrview("query", "format=json", *options, TICKS, path, TZ=zone)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def numbers_in(path, *options, zone="UTC"):
    return [row["number"] for row in ticks_in(path, *options, zone=zone)["rows"]]


def bad_machine(rng, flushes, period, rounds, per_chunk):
    """Steps come just after a flush or a rotation, which is where they are taken to be."""
    speed = rng.choice([1, 1, 1.0023, 0.9977, 1.28])
    machine = Machine(NOON, SECOND if speed == 1 else 1_800_000_000, speed)
    unit = period * (1 if flushes else per_chunk)
    # Without flushes, only a step of more than a chunk can be told from a wrong frequency.
    least = 3 * unit
    places = sorted(rng.sample(range(1, rounds * period // unit - 12, 12), rng.randrange(3)))
    for place in places:
        amount = rng.choice([least, -least, HOUR + least, 30 * HOUR + least])
        machine.steps += ((place * unit + 1, amount),)
    return machine


def expected_time(machine, time):
    """As the clock showed it, unless it was later set back to before that."""
    later = [at for at, _ in machine.steps if at > time]
    return min(machine.wall(at) - (at - time) for at in [time, *later])


@pytest.mark.parametrize("seed", range(40))
def test_events_get_their_wall_time_whatever_the_clocks_do(seed, tmp_path):
    rng = random.Random(seed)
    flushes = seed % 4 != 0
    period = rng.choice([SECOND, 20 * SECOND, 300 * SECOND])
    rounds, per_chunk = 800, rng.choice([7, 100, 800] if flushes else [4, 20])
    machine = bad_machine(rng, flushes, period, rounds, per_chunk)
    path = saved(tmp_path, recording_of(machine, flushes, period, rounds, per_chunk))
    expected = [expected_time(machine, n * period + period // 2) for n in range(rounds)]

    reply = ticks_in(path)
    slack = 150 * MS
    assert [nanos(row["endTime"]) for row in reply["rows"]] == pytest.approx(expected, abs=slack)
    durations = [row["duration"] for row in reply["rows"]]
    assert durations == pytest.approx([period // 10] * rounds, rel=0.003)
    said = [note["message"] for note in reply["notes"]]
    assert any("clock" in one for one in said) == bool(machine.steps)
    assert any("28% too fast" in one for one in said) == (machine.speed == 1.28)

    assert numbers_in(path, f"maxage={3 * period}ns") == [797, 798, 799]
    for _ in range(3):
        first, last = sorted(rng.sample(range(rounds), 2))
        window = [
            f"from={iso(expected[first] - period // 2)}",
            f"to={iso(expected[last] + period // 2)}",
        ]
        assert numbers_in(path, *window) == list(range(first, last + 1))


@pytest.mark.parametrize("seed", range(24))
def test_a_clock_time_is_the_latest_such_in_the_data(seed, tmp_path):
    rng = random.Random(seed)
    name, change = CHANGES[seed % len(CHANGES)]
    zone = zoneinfo.ZoneInfo(name)
    period, rounds = 60 * SECOND, rng.choice([50, 150, 4000])
    start = nanos(change) - rng.randrange(max(1, rounds - 1500), rounds) * period
    path = saved(tmp_path, recording_of(Machine(start), False, period, rounds, 1000))
    shown = [
        datetime.datetime.fromtimestamp((start + n * period) / SECOND, zone).strftime("%H:%M")
        for n in range(rounds + 1)
    ]
    at_change = (nanos(change) - start) // period
    for _ in range(6):
        near = min(max(at_change + rng.randrange(-70, 70), 0), rounds)
        latest = max(n for n, text in enumerate(shown) if text == shown[near])
        assert numbers_in(path, f"from={shown[near]}", zone=name) == list(range(latest, rounds))
        assert numbers_in(path, f"to={shown[near]}", zone=name) == list(range(latest))
        if latest + 2 <= rounds and shown[latest + 2] not in shown[latest : latest + 2]:
            window = [f"from={shown[latest]}", f"to={shown[latest + 2]}"]
            end = max(n for n, text in enumerate(shown) if text == shown[latest + 2])
            assert numbers_in(path, *window, zone=name) == list(range(latest, end))


def test_a_window_around_data_in_the_repeated_hour_finds_it(tmp_path):
    for start, offset in [("2026-10-25T00:30Z", "+02:00"), ("2026-10-25T01:30Z", "+01:00")]:
        path = saved(tmp_path, recording_of(Machine(nanos(start)), True, SECOND, 10, 10))
        assert len(numbers_in(path, "from=02:29", "to=02:31", zone="Europe/Berlin")) == 10
        assert len(numbers_in(path, f"from=02:30:05{offset}", zone="Asia/Tokyo")) == 5
        assert f"02:30:00{offset}" in jfrview("query", TICKS, path, TZ="Europe/Berlin").stdout


def test_a_zone_that_is_not_understood_is_an_error(tmp_path):
    path = saved(tmp_path, recording_of(Machine(NOON), True, SECOND, 3, 3))
    for zone in ("GMT+2", "Europe/Berlim", "CEST"):
        result = jfrview("query", TICKS, path, TZ=zone)
        assert (result.returncode, f"TZ is '{zone}'" in result.stderr) == (2, True)
    for zone in ("", "UTC0", ":UTC", ":Europe/London", "/usr/share/zoneinfo/UTC"):
        assert "12:00:00" in jfrview("query", TICKS, path, TZ=zone).stdout


def test_a_step_back_of_unknown_length_keeps_time_running(tmp_path):
    machine = Machine(NOON, steps=((10 * SECOND + 1, -HOUR),))
    path = saved(tmp_path, recording_of(machine, True, SECOND, 60, 25))
    assert numbers_in(path, "maxage=2s") == [58, 59]
    (note,) = ticks_in(path)["notes"]
    assert "fell behind after 12:00:10" in note["message"]


def test_a_chunk_that_is_slow_to_close_is_no_step(tmp_path):
    writer = HotSpotWriter(Machine(NOON), True)
    writer.event(0, SECOND, MS)
    writer.flush(2 * SECOND)
    writer.rotate(2500 * MS, 1500 * MS)
    assert ticks_in(saved(tmp_path, writer.done))["notes"] == []


def test_without_flushes_the_note_says_which_events_are_in_doubt(tmp_path):
    machine = Machine(NOON, steps=((90 * SECOND, HOUR),))
    path = saved(tmp_path, recording_of(machine, False, SECOND, 120, 60))
    reply = ticks_in(path, "maxage=10s")
    assert [row["number"] for row in reply["rows"]] == list(range(110, 120))
    assert "the events up to 13:02:00 may be that much older" in reply["notes"][0]["message"]


def test_print_has_the_times_of_the_jdk_and_a_scrubbed_copy_the_corrected_ones(tmp_path):
    machine = Machine(NOON, 1_800_000_000, 1.28, ((20 * SECOND + 1, -5 * SECOND),))
    path = saved(tmp_path, recording_of(machine, True, SECOND, 60, 60))
    assert output_of("print", path) == jdk_tool("print", path)
    output_of("scrub", "maxage=50s", path, copy := tmp_path / "copy.jfr")
    assert [nanos(row[1]) for row in values("query", TICKS, copy)] == pytest.approx(
        [nanos(row[1]) for row in values("query", TICKS, path)[10:]], abs=100 * MS
    )


def test_a_sparse_day_has_dates_and_rows(tmp_path):
    chunks = [Chunk(start=NOON + hours * HOUR, one_jvm=True) for hours in (0, 25)]
    for chunk in chunks:
        chunk.event_type("jdk.GCPhasePause", None, START, DURATION, THREAD)
        chunk.add("jdk.GCPhasePause", startTime=SECOND, duration=MS, eventThread=thread("gc"))
    path = saved(tmp_path, *chunks)
    assert [row["gcPauses"] for row in answer("view", "timeline", path)["rows"]] == [MS, MS]
    assert "2023-11-16 13:00:00 " in output_of("view", "timeline", path)
    assert "2023-11-16" not in output_of("view", "maxage=1h", "timeline", path)
    assert "Triage of 2023-11-15 12:00:00 - 2023-11-16 13:00:10" in output_of("triage", path)


def test_windows_that_meet_in_the_repeated_hour_add_up(tmp_path):
    machine = Machine(nanos("2026-10-24T22:00Z"))
    path = saved(tmp_path, recording_of(machine, False, 60 * SECOND, 400, 100))

    def between(start, end):
        return numbers_in(path, f"from={start}", f"to={end}", zone="Europe/Berlin")

    assert between("01:00", "02:30") + between("02:30", "04:00") == list(range(60, 300))


def test_a_window_over_a_long_night(tmp_path):
    path = saved(tmp_path, recording_of(Machine(NOON), False, HOUR, 49, 10))
    assert numbers_in(path, "from=20:00", "to=09:00") == list(range(32, 45))
    assert "is after" in jfrview("query", TICKS, path, "from=14:05", "to=14:02").stderr


@pytest.mark.parametrize("frequency", [SECOND, 2_600_000_000])
@pytest.mark.parametrize("flushes", [False, True])
def test_a_step_is_no_wrong_frequency_in_a_recording_or_its_copy(frequency, flushes, tmp_path):
    jump = 60 * SECOND if frequency != SECOND else 4 * SECOND
    machine = Machine(NOON, frequency, steps=((100 * SECOND + 1, jump),))
    path = saved(tmp_path, recording_of(machine, flushes, SECOND, 900, 600))
    output_of("scrub", path, copy := tmp_path / "copy.jfr")
    original, copied = ticks_in(path), ticks_in(copy)
    assert "jumped forward" in original["notes"][0]["message"]
    assert "joined" not in [note["code"] for note in copied["notes"]]
    for reply in (original, copied):
        assert [row["duration"] for row in reply["rows"]] == pytest.approx(
            [100 * MS] * 900, rel=1e-3
        )
    assert [nanos(row["endTime"]) for row in copied["rows"]] == pytest.approx(
        [nanos(row["endTime"]) for row in original["rows"]], abs=50 * MS
    )
    assert len(jdk_tool("print", copy).split("test.Tick")) == 901


def test_a_source_is_saved_whatever_the_zone(tmp_path):
    path = saved(tmp_path, recording_of(Machine(NOON), True, SECOND, 3, 3))
    assert jfrview("assemble", path, tmp_path / "copy.jfr", TZ="JST-9").returncode == 0
