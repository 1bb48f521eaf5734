"""compare: before, after and the change, as rates."""

import random

import pytest

from support import recordings
from support.chunks import MS, NOON, SECOND, START, STRING, Chunk, Field, stack
from support.recordings import profile_chunk, sample
from support.tools import answer, jfrview, saved, values


def profile(counts, **settings):
    chunk = profile_chunk(**settings)
    for name, count in counts.items():
        sample(chunk, count, stack(f"a.A.{name}"))
    return chunk


def test_the_window_before(tmp_path):
    path = saved(
        tmp_path,
        profile({"ancient": 999}, one_jvm=True),
        profile({"steady": 500, "gone": 100, "slow": 50}, start=NOON + 10 * SECOND, one_jvm=True),
        profile({"steady": 520, "new": 5, "slow": 450}, start=NOON + 20 * SECOND, one_jvm=True),
    )
    reply = answer("view", "--maxage=10s", "--compare=previous", "hot-methods", path)
    assert [list(row.values()) for row in reply["rows"]] == [
        pytest.approx(row)
        for row in [
            ["a.A.slow()", 5, 45, 40, 8, False],
            ["a.A.gone()", 10, 0, -10, -1, False],
            ["a.A.steady()", 50, 52, 2, 0.04, True],
            ["a.A.new()", 0, 0.5, 0.5, None, True],
        ]
    ]
    assert list(reply["rows"][0]) == [
        "method",
        "before",
        "after",
        "change",
        "relativeChange",
        "withinNoise",
    ]
    assert reply["notes"][0]["message"] == (
        "Before is 12:00:10 - 12:00:20 (10.0 s), and after is 12:00:20 - 12:00:30 (10.0 s)."
    )
    assert (
        len(values("view", "--maxage=10s", "--compare=previous", "--limit=2", "hot-methods", path))
        == 2
    )


def two_files(folder, before, after):
    (folder / "before.jfr").write_bytes(bytes(before))
    return "--compare", folder / "before.jfr", saved(folder, after)


def test_another_recording_of_another_length(tmp_path):
    """Its pool keys are others, and a method that is 26th on one side still has its rate."""
    many = {f"m{number}": 400 for number in range(30)}
    before = profile({**many, "late": 40}, length=40 * SECOND, start=NOON - 900 * SECOND)
    after = profile({"late": 300, **dict.fromkeys(many, 100)})
    rows = values("view", "hot-methods", *two_files(tmp_path, before, after))
    assert rows[0] == ("a.A.late()", 1, 30, 29, 29, False)
    assert {row[1:] for row in rows[1:]} == {(10, 10, 0, 0, True)}
    assert len(rows) == 25


def test_chance_alone_is_rarely_called_a_change(tmp_path):
    chance = random.Random(1)

    def drawn(seconds):
        names = chance.choices(range(200), [1 / (rank + 1) for rank in range(200)], k=400 * seconds)
        return profile(
            {f"m{name}": names.count(name) for name in set(names)}, length=seconds * SECOND
        )

    rows = values("view", "--limit=0", "hot-methods", *two_files(tmp_path, drawn(20), drawn(30)))
    assert len(rows) == 200
    assert sum(not row[-1] for row in rows) <= 2


def test_shares_become_amounts_and_durations_stay_durations(tmp_path):
    words = ["--from=12:00:20", "--compare=previous", saved(tmp_path, recordings.shop())]
    reply = answer("view", "allocation-by-class", *words)
    assert reply["columns"][1]["unit"] == "bytes/second"
    assert [list(row.values())[:4] for row in reply["rows"]] == [
        ["java.util.HashMap$Node", 0, 250, 250],
        ["byte[]", 100, 0, -100],
        ["com.shop.Item[][]", 50, 0, -50],
    ]
    sql = "SELECT eventThread, SUM(duration) FROM JavaMonitorEnter GROUP BY 1"
    assert values("query", sql, *words)[0][:4] == ("cashier", 250 * MS, 4 * MS, -246 * MS)
    # A maximum is no rate, and says nothing about noise.
    assert values("query", sql.replace("SUM", "MAX"), *words) == [
        ("cashier", 2500 * MS, 40 * MS, -2460 * MS, -0.984, None),
        ("worker", 25 * MS, None, None, None, None),
    ]
    assert values("query", "SELECT COUNT(*), MAX(duration) FROM JavaMonitorEnter", *words) == [
        ("before", pytest.approx(0.2), 2500 * MS),
        ("after", 0.1, 40 * MS),
        ("change", pytest.approx(-0.1), -2460 * MS),
    ]


def test_of_text_only_what_differs_is_shown(tmp_path):
    def with_properties(**properties):
        chunk = Chunk()
        chunk.event_type(
            "jdk.InitialSystemProperty", None, START, Field("key", STRING), Field("value", STRING)
        )
        for key, value in properties.items():
            chunk.add("jdk.InitialSystemProperty", key=key, value=value)
        return chunk

    words = two_files(tmp_path, with_properties(a="1", b="2"), with_properties(a="1", b="3", c="4"))
    assert [row[:3] for row in values("view", "system-properties", *words)] == [
        ("b", "2", "3"),
        ("c", None, "4"),
    ]
    assert (
        "Nothing differs"
        in jfrview("view", "system-properties", words[0], words[1], words[1]).stderr
    )


def test_a_change_in_any_column_of_text_shows(tmp_path):
    def with_threshold(threshold):
        chunk = Chunk()
        chunk.event_type(
            "jdk.ActiveSetting",
            "Setting",
            START,
            Field("id"),
            Field("name", STRING),
            Field("value", STRING),
        )
        for name, value in [("enabled", "true"), ("threshold", threshold)]:
            chunk.add(
                "jdk.ActiveSetting", id=chunk.id_of("jdk.ActiveSetting"), name=name, value=value
            )
        return chunk

    words = two_files(tmp_path, with_threshold("1 ms"), with_threshold("9 ms"))
    assert values("view", "active-settings", *words)[0][1:3] == (
        "enabled=true, threshold=1 ms",
        "enabled=true, threshold=9 ms",
    )
    result = jfrview("view", "--maxage=4s", "--compare=previous", "active-settings", words[2])
    assert (result.returncode, "these two windows share a chunk" in result.stderr) == (1, True)


def test_lambda_classes_of_two_runs_are_the_same(tmp_path):
    def run(*names):
        return sample(profile_chunk(), 100, stack("a.A.work", *names))

    before = run("a.A$$Lambda$12.0x00007fa1.run", "java.lang.invoke.LambdaForm$DMH.1834.invoke")
    after = run("a.A$$Lambda$7+0x0000beef.99.run", "java.lang.invoke.LambdaForm$DMH.0x0a.invoke")
    words = two_files(tmp_path, before, after)
    assert [row[2:5] for row in values("view", "flame", *words)] == [(10, 10, 0)]
    assert jfrview("flame", "--format=collapsed", *words).stdout == (
        "java.lang.invoke.LambdaForm$DMH.invoke;a.A$$Lambda.run;a.A.work 10.0000 10.0000\n"
    )


def test_what_was_not_recorded_is_no_rate_of_zero(tmp_path):
    result = jfrview("view", "hot-methods", *two_files(tmp_path, Chunk(), profile({"a": 5})))
    assert (result.returncode, result.stdout) == (1, "")
    assert "Before: The recording has no event type jdk.ExecutionSample" in result.stderr
    assert values("view", "hot-methods", *two_files(tmp_path, profile({}), profile({"a": 5})))[0][
        1:3
    ] == (0, 0.5)


def test_what_is_wrong_with_the_data_before_is_said(tmp_path):
    whole = bytes(profile({"a": 5}))
    reply = answer("view", "hot-methods", *two_files(tmp_path, whole + whole[:200], whole))
    assert reply["partial"]
    assert reply["notes"][-1]["message"].startswith("Before: 200 bytes of")


@pytest.mark.parametrize(
    "name", ["ExecutionSample", "timeline", "all-views", "types", "longest-compilations", "gc"]
)
def test_what_does_not_aggregate_is_refused(name, tmp_path):
    result = jfrview(
        "view", "--maxage=10s", "--compare=previous", name, saved(tmp_path, recordings.shop())
    )
    assert (result.returncode, "compare " in result.stderr) == (2, True)


def test_no_view_differs_from_itself(fresh_recording):
    path = fresh_recording("25-g1")
    compared = 0
    for view in answer("view", "--limit=1", "all-views", path)["views"]:
        result = jfrview("view", "--format=csv", "--compare", path, view["view"], path)
        assert result.returncode == 0 or "compare needs" in result.stderr
        if result.returncode != 0:
            continue
        compared += 1
        for row in answer("view", "--compare", path, view["view"], path)["rows"]:
            changes = list(row.values())[1:] if row.get("side") == "change" else [row.get("change")]
            assert not any(changes), view["view"]
    assert compared > 60
