"""What a request leaves unread, or guesses from its first chunk, never changes its answer."""

import pytest

from support.chunks import (
    NOON,
    SECOND,
    STACK,
    START,
    THREAD,
    Chunk,
    Field,
    class_field,
    java_class,
    stack,
    thread,
)
from support.tools import answer, jfrview, note_codes, saved, values


def chunks(count):
    return [Chunk(start=NOON + 10 * number * SECOND, one_jvm=True) for number in range(count)]


def ticks(chunk, *seconds):
    chunk.event_type("a.Tick", None, START, Field("n"))
    for second in seconds:
        chunk.add("a.Tick", startTime=second * SECOND, n=(chunk.start - NOON) // SECOND + second)
    return chunk


def test_a_limit_reads_only_the_chunks_that_it_needs(tmp_path):
    first, second, third = (bytes(ticks(chunk, 5, 3, 4)) for chunk in chunks(3))
    path = saved(tmp_path, first, second, third[:68] + b"\xff\xff\xff\x7f" + third[72:])
    for limit, rows, notes in [
        (1, [3], []),
        (4, [3, 4, 5, 13], []),
        (7, [3, 4, 5, 13, 14, 15], ["damaged"]),
    ]:
        sql = f"SELECT n FROM a.Tick LIMIT {limit}"
        assert (values("query", sql, path), note_codes("query", sql, path)) == (
            [(n,) for n in rows],
            notes,
        )
    assert note_codes("query", "SELECT n FROM a.Tick ORDER BY n LIMIT 1", path) == ["damaged"]


def test_a_limit_finds_an_event_that_ended_before_its_chunk_began(tmp_path):
    first, second = chunks(2)
    path = saved(tmp_path, ticks(first, 1, 9), ticks(second, -2))
    assert values("query", "SELECT n FROM a.Tick LIMIT 2", path) == [(1,), (8,)]


def test_a_limit_goes_on_into_a_chunk_of_another_jvm_that_overlaps(tmp_path):
    path = saved(tmp_path, ticks(Chunk(), 8), ticks(Chunk(start=NOON + SECOND, shift=1), 2))
    assert values("query", "SELECT n FROM a.Tick LIMIT 1", path) == [(3,)]


@pytest.mark.parametrize("place", range(4))
def test_an_error_is_counted_once_whichever_chunk_has_it(tmp_path, place):
    made = chunks(4)
    for number, chunk in enumerate(made):
        for name in ("jdk.JavaExceptionThrow", "jdk.JavaErrorThrow"):
            chunk.event_type(name, None, START, THREAD, STACK, class_field("thrownClass"))
        chunk.add("jdk.JavaExceptionThrow", thrownClass=java_class("a.Refusal"))
        for name in ("Exception", "Exception", "Error") if number == place else ():
            chunk.add(f"jdk.Java{name}Throw", thrownClass=java_class("a.Fatal"))
    path = saved(tmp_path, *made)
    assert values("view", "exception-by-type", path) == [("a.Refusal", 4), ("a.Fatal", 1)]
    (among_all,) = (
        one
        for one in answer("view", "all-views", path)["views"]
        if one["view"] == "exception-by-type"
    )
    assert [row["count"] for row in among_all["rows"]] == [4, 1]


def test_the_best_sampler_can_start_after_the_first_chunk(tmp_path):
    made = chunks(4)
    for number, chunk in enumerate(made):
        chunk.event_type("jdk.ExecutionSample", None, START, THREAD, STACK, Field("n"))
        chunk.event_type("jdk.CPUTimeSample", None, START, THREAD, STACK)
        chunk.add("jdk.CPUTimeSample", stackTrace=stack("a.B.second"))
        if number == 2:
            chunk.add("jdk.ExecutionSample", stackTrace=stack("a.B.best"), n=7)
    path = saved(tmp_path, *made)
    assert values("view", "hot-methods", path) == [("a.B.best()", 1, 1)]
    assert values("query", "SELECT SUM(n) FROM CPU_SAMPLES()", path) == [(7,)]


def test_each_group_has_the_name_that_its_thread_had_last(tmp_path):
    made = chunks(3)
    for chunk, name, n in zip(made, ["old", "middle", "new"], [1, 1, 2], strict=True):
        chunk.event_type("a.Tick", None, START, THREAD, Field("n"))
        chunk.add("a.Tick", eventThread=thread(name), n=n)
    path = saved(tmp_path, *made)
    sql = "SELECT eventThread, COUNT(*) FROM a.Tick GROUP BY eventThread"
    assert values("query", sql, path) == [("new", 3)]
    assert values("query", f"{sql}, n", path) == [("middle", 2), ("new", 1)]


def test_a_view_that_fails_leaves_the_others(tmp_path):
    path = saved(tmp_path, ticks(Chunk(), *[1] * 3200))
    views = tmp_path / "views.sql"
    views.write_text(
        "VIEW square SELECT COUNT(*) FROM a.Tick x JOIN a.Tick y ON TRUE;\n"
        "VIEW ticks SELECT COUNT(*) AS n FROM a.Tick;\n"
    )
    words = ["view", f"--views={views}", "all-views", path]
    *_, square, after = answer(*words)["views"]
    assert (square["view"], square["partial"], square["rows"]) == ("square", True, [])
    assert square["notes"][-1]["code"] == "failed"
    assert (after["rows"], after["partial"]) == ([{"n": 3200}], False)
    assert "The view square has failed: the join has more than" in jfrview(*words).stdout
    assert jfrview("view", f"--views={views}", "square", path).returncode == 2
