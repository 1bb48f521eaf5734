"""An answer from the agent's cache equals one that is read afresh."""

import json
import os
import random
import time

import pytest

from harness.jvm import wait_until
from support.chunks import DURATION, NOON, SECOND, STACK, START, STRING, THREAD, Field, stack
from support.chunks import thread as thread_of
from support.raw_chunks import GrowingChunk, Key
from support.tools import answer, output_of

# The sum of reals, FIRST, LAST and LIST all depend on the order of the events.
JOBS = (
    "SELECT TOP_FRAME(stackTrace) AS site, COUNT(*), SUM(cost), P90(duration), FIRST(owner), "
    "LAST(eventThread), LIST(DISTINCT owner), LAST(stackTrace) FROM a.Job GROUP BY site"
)
TICKS = "SELECT text, COUNT(*), SUM(number), MIN(number), LAST(number) FROM Tick GROUP BY text"


def asked(jvm, sql, options=""):
    reply = json.loads(jvm.ask(f"JFR.query format=json {options} {sql}"))
    return reply["rows"], [note for note in reply["notes"] if note["code"] != "stale"]


class Repository:
    """A JVM's, in which nothing is written but the test's own chunks."""

    def __init__(self, jvm):
        self.jvm = jvm
        self.folder = jvm.folder / jvm.status()["repository"]
        jvm.ask("JFR.stop name=jfrview")
        wait_until(lambda: not list(self.folder.glob("[!.]*")), "the JVM's chunks are gone")

    def put(self, name, data):
        (self.folder / f"{name}.jfr").write_bytes(bytes(data))

    def ask(self, sql=JOBS, options="maxage=0"):
        """Also gives how many chunks were read whole, read on, and not read."""
        before = self.jvm.status()
        cached = asked(self.jvm, sql, options)
        after = self.jvm.status()
        assert cached == asked(self.jvm, sql, f"{options} cache=false")
        names = ("chunksRead", "chunksContinued", "chunksReused")
        return *cached, tuple(after[name] - before[name] for name in names)


@pytest.fixture
def repository(launch):
    return Repository(launch())


def job_chunk(number=0):
    chunk = GrowingChunk(start=NOON + 10 * number * SECOND, one_jvm=True)
    fields = [Field("cost", "double"), Field("owner", STRING)]
    chunk.event_type("a.Job", None, START, DURATION, THREAD, STACK, *fields)
    return chunk


def add_jobs(chunk, chance, count=40):
    for _ in range(count):
        frames = [f"a.C{chance.randrange(9)}.m{chance.randrange(3)}" for _ in range(6)]
        chunk.add(
            "a.Job",
            startTime=chance.randrange(9) * SECOND,
            duration=chance.randrange(1000),
            eventThread=thread_of("worker", chance.randrange(1, 4)),
            stackTrace=stack(*frames),
            cost=chance.random() * 10 ** chance.randrange(12),
            owner=chance.choice(["ann", "bo", "password=hunter2"]),
        )
    return chunk


@pytest.mark.jdks(25)
def test_chunks_that_grow_close_and_go(repository):
    chance = random.Random(1)
    for number in range(5):
        chunk = job_chunk(number)
        older = min(number, 2)
        for flush in range(4):
            repository.put(number, add_jobs(chunk, chance).flushed(last=flush == 3))
            rows, notes, reads = repository.ask()
            assert sum(row["COUNT(*)"] for row in rows) == 40 * (4 * older + flush + 1)
            assert (notes, reads) == ([], (1, 0, older) if flush == 0 else (0, 1, older))
        assert repository.ask()[2] == (0, 0, older + 1)
        (repository.folder / f"{number - 2}.jfr").unlink(missing_ok=True)


@pytest.mark.jdks(25)
def test_each_kind_of_state_is_kept_and_taken_further(repository):
    names = "MIN MAX AVG DIFF STDDEV MEDIAN LIST RISE RISE_START".split()
    items = [f"{name}({field})" for name in names for field in ("cost", "duration")]
    items += ["RUN_END(startTime, 1s)", "MAX_BY(stackTrace, cost)", "COUNT(DISTINCT stackTrace)"]
    grouped = f"SELECT owner, eventThread, {', '.join(items)} FROM a.Job GROUP BY 1, 2"
    chance, chunk = random.Random(3), job_chunk()
    for flush in range(3):
        repository.put(0, add_jobs(chunk, chance, 300).flushed())
        for sql, count in [
            (grouped, 9),
            ("SELECT * FROM a.Job ORDER BY cost DESC LIMIT 5", 5),
            ("SELECT stackTrace, SHARE(cost) FROM a.Job", 300 * (flush + 1)),
        ]:
            rows, _, reads = repository.ask(sql)
            assert (len(rows), reads) == (count, (1, 0, 0) if flush == 0 else (0, 1, 0))


@pytest.mark.jdks(25)
def test_a_query_uses_what_others_have_collected(repository):
    repository.put(0, add_jobs(job_chunk(), random.Random(4)).flushed(last=True))
    costs = "SELECT owner, SUM(cost) AS cost FROM a.Job GROUP BY owner"
    counts = "SELECT owner, COUNT(*) AS jobs FROM a.Job GROUP BY owner"
    assert [repository.ask(sql)[2] for sql in (costs, counts)] == [(1, 0, 0)] * 2
    assert repository.ask(f"{costs} ORDER BY cost DESC LIMIT 1")[2] == (0, 0, 1)
    rows, _, reads = repository.ask(
        f"SELECT jobs, cost FROM ({costs}) JOIN ({counts}) USING (owner)"
    )
    assert (sum(row["jobs"] for row in rows), reads) == (40, (0, 0, 1))


@pytest.mark.jdks(25)
def test_constants_and_types_that_come_a_flush_late(repository):
    chunk = job_chunk()
    chunk.add("a.Job", stackTrace=Key(7), owner=Key(8))
    chunk.event_type("a.Late", None, START)
    chunk.add("a.Late")
    late = chunk.types.pop("a.Late")
    repository.put(0, chunk.flushed())
    (row,), (note,), _ = repository.ask()
    assert (row["site"], note["code"]) == (None, "unresolved")
    repository.put(0, chunk.flushed())
    assert repository.ask()[1:] == ([note], (0, 1, 0))

    chunk.define("jdk.types.StackTrace", 7, stack("a.B.c"))
    chunk.define(STRING, 8, "ann")
    repository.put(0, chunk.flushed())
    (row,), notes, _ = repository.ask()
    assert (row["site"], row["FIRST(owner)"], notes) == ("a.B.c()", "ann", [])

    assert repository.ask("SELECT COUNT(*) AS n FROM *")[0] == [{"n": 1}]
    chunk.types["a.Late"] = late
    repository.put(0, chunk.flushed())
    assert repository.ask("SELECT COUNT(*) AS n FROM *")[0] == [{"n": 2}]


@pytest.mark.jdks(25)
def test_the_earlier_of_two_definitions_counts(repository):
    chunk = job_chunk()
    sql = "SELECT TOP_FRAME(stackTrace) AS site, eventThread AS thread FROM a.Job"
    chunk.add("a.Job", stackTrace=stack("a.B.c"))
    repository.put(0, chunk.flushed())
    repository.ask(sql)
    # In a checkpoint of its own, and then among the methods, which are looked up first.
    chunk.add_checkpoint(
        {"java.lang.Thread": {5: chunk.encode("java.lang.Thread", thread_of("old", 5))}}
    )
    chunk.add("a.Job", stackTrace=stack("a.B.d"), eventThread=thread_of("new", 5))
    repository.put(0, chunk.flushed())
    rows, _, reads = repository.ask(sql)
    assert (rows[1], reads) == ({"site": "a.B.d()", "thread": "old"}, (0, 1, 0))


@pytest.mark.jdks(25)
def test_a_window_that_starts_inside_a_chunk(repository):
    chunk = job_chunk()
    chunk.start, chunk.length = time.time_ns() - 10_000 * SECOND, 10_000 * SECOND
    for age in (8000, 6000, 4000, 2000):
        chunk.add("a.Job", startTime=(10_000 - age) * SECOND)
    repository.put(0, chunk.flushed(last=True))
    for age, count, reads in [(9000, 4, 1), (8500, 4, 0), (7000, 3, 1), (6500, 3, 0), (9000, 4, 1)]:
        rows, _, counts = repository.ask("SELECT COUNT(*) AS n FROM a.Job", f"maxage={age}s")
        assert (rows, counts) == ([{"n": count}], (reads, 0, 1 - reads))
    for age, count, reads in [(3000, 3, 1), (3500, 3, 0), (5000, 2, 1), (1000, 4, 1)]:
        rows, _, counts = repository.ask("SELECT COUNT(*) AS n FROM a.Job", f"to=-{age}s")
        assert (rows, counts) == ([{"n": count}], (reads, 0, 1 - reads))


@pytest.mark.jdks(25)
def test_what_changes_an_answer_is_never_taken_for_the_same(repository):
    data = bytearray(add_jobs(job_chunk(), random.Random(2)).flushed(last=True))
    repository.put(0, data)
    seen = []
    for sql, options in [
        ("SELECT DISTINCT owner AS a FROM a.Job ORDER BY 1", ""),
        ("SELECT DISTINCT owner AS a FROM a.Job ORDER BY 1", "secrets=show"),
        ("SELECT SUM(duration) AS a FROM a.Job", "stack=a.C1.*"),
        ("SELECT SUM(duration) AS a FROM a.Job", "stack=a.C2.*"),
        ("SELECT SUM(duration / 7) AS a FROM a.Job WHERE owner = 'ann'", ""),
        ("SELECT SUM(duration / 7) AS a FROM a.Job WHERE owner = 'bo'", ""),
        ("SELECT SUM(duration / 7) AS a FROM a.Job WHERE owner != 'bo'", ""),
        ("SELECT SUM(duration / 7.5) AS a FROM a.Job WHERE owner != 'bo'", ""),
        ("SELECT MAX(duration / 7.5) AS a FROM a.Job WHERE owner != 'bo'", ""),
    ]:
        rows = repository.ask(sql, f"maxage=0 {options}")[0]
        assert rows not in seen
        seen.append(rows)

    assert repository.ask()[1] == []
    data[68:72] = b"\xff\xff\xff\x7f"
    repository.put(0, data)
    for reads in [(1, 0, 0), (0, 0, 1)]:
        rows, notes, counts = repository.ask()
        assert (rows, notes[0]["code"], counts) == ([], "damaged", reads)


@pytest.mark.jdks(25)
def test_the_cache_is_bounded(launch):
    repository = Repository(launch(agent="memory=16m"))
    repository.put(0, add_jobs(job_chunk(), random.Random(3), 3000).flushed(last=True))
    query = "SELECT cost, stackTrace FROM a.Job WHERE cost != {}"
    for number in range(60):
        repository.ask(query.format(number))
        assert repository.jvm.status()["cache"] <= 2 << 20
    assert repository.jvm.status()["cache"] > 1 << 20
    assert repository.ask(query.format(59))[2] == (0, 0, 1)
    # The first is kept together with what every request reads.
    assert repository.ask(query.format(1))[2] == (1, 0, 0)
    full = repository.jvm.status()
    repository.jvm.ask("JFR.view gc cache=clear")
    empty = repository.jvm.status()
    assert empty["cache"] == 0 < full["memory"] - empty["memory"] <= full["cache"]


@pytest.mark.jdks(25)
def test_the_agent_streams_what_the_tool_maps(launch, tmp_path):
    """The agent keeps only the top of each stack trace, and goes back to the file for more."""
    busy = launch(
        "-XX:StartFlightRecording:jdk.ExecutionSample#period=1ms",
        "-Xlog:jfr+startup=off",
        agent=None,
        program=["Busy", "60"],
    )
    repository = Repository(launch())
    time.sleep(3)
    path = repository.folder / "busy.jfr"
    output_of("assemble", "--maxsize=1", str(busy.pid), tmp_path / "busy.jfr")
    busy.kill()
    os.rename(tmp_path / "busy.jfr", path)
    assert path.stat().st_size > 500_000
    for key in [
        "stackTrace",
        "stackTrace.topApplicationFrame",
        "stackTrace.topNotInitFrame.lineNumber",
    ]:
        sql = f"SELECT {key}, COUNT(*) FROM ExecutionSample | ObjectAllocationSample GROUP BY 1"
        assert repository.ask(sql)[0] == answer("query", sql, path)["rows"]
    for key in ["callerFrame", "calleeFrame"]:
        sql = f"SELECT stackTrace.{key}, COUNT(*) FROM ExecutionSample GROUP BY 1"
        rows = repository.ask(sql, "maxage=0 stack=java.util.*")[0]
        assert rows == answer("query", "--stack=java.util.*", sql, path)["rows"] != []


def test_a_window_that_slides_over_rotations_and_deletions(launch):
    jvm = launch(agent="maxsize=1m")
    chance = random.Random(4)
    compared, oldest = 0, 0
    for step in range(24):
        jvm.tell(f"tick {chance.randrange(1, 2000)} a text long enough for the pool, {step % 5}")
        if step % 2 == 1:
            jvm.tell("rotate")
        for window in ["maxage=0", "maxsize=400k", "maxage=1s"]:
            before, cached, after = (
                asked(jvm, TICKS, f"{window} cache={cache}")[0]
                for cache in ("false", "true", "false")
            )
            # Unless the window has moved meanwhile.
            if before == after:
                assert cached == before
                compared += 1
            if window == "maxage=0" and cached:
                oldest = min(row["MIN(number)"] for row in cached)
    assert compared > 40
    assert oldest > 1
    assert jvm.status()["chunksReused"] > 0
    assert (jvm.status()["chunksContinued"] > 0) == (jvm.jdk.version >= 17)
