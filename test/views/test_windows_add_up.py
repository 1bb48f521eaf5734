"""Cut into adjacent windows, a recording's parts count and sum to the same as the whole."""

import collections
import datetime
import json
import random
import re

import pytest

from harness.paths import ROOT
from support import fresh, rare, recordings
from support.tools import answer, public_recording, saved

# For each view that counts or sums: its keys, and after the colon the columns that add up.
ADDITIVE = {
    "allocating-methods": "site: bytes",
    "blocked-by-site": "site class: waits total",
    "callees": "method callee: samples",
    "callers": "method caller: samples",
    "compiler-phases": "phase: count total",
    "contention-by-class": "class: count",
    "contention-by-site": "site: count",
    "contention-by-thread": "thread: count",
    "cpu-time-hot-methods": "method: samples",
    "cpu-time-statistics": ": successful failed biased total lost",
    "deoptimizations-by-reason": "reason: count",
    "deoptimizations-by-site": "method lineNumber bci: count",
    "errors-by-site": "site class: count",
    # Two writers can have different labels for one type.
    "events-by-count": ": count",
    "events-by-name": ": count",
    "types": "name: events",
    "exception-by-message": "message: count",
    "exception-by-site": "method: count",
    "exception-by-type": "class: count",
    "exception-count": ": exceptions",
    "file-reads-by-path": "path: reads total",
    "file-writes-by-path": "path: writes total",
    **dict.fromkeys(
        [f"flame-{kind}" for kind in "allocation cpu exceptions io locks native wall".split()],
        "stack truncated: weight",
    ),
    "gc-allocation-trigger": "method: count total",
    "gc-concurrent-phases": "name: count total",
    "gc-cpu-time": ": user system wallClock count",
    "gc-parallel-phases": "name: count total",
    "gc-pause-phases": "name: count total",
    "gc-pauses": ": total count",
    "gc-references": "gcId: soft weak phantom final total",
    "hot-application-methods": "method: samples",
    "hot-lines": "method line: samples",
    "hot-methods": "method: samples",
    "hot-methods-by-thread": "thread method: samples",
    "hot-methods-total": "method: total self",
    "latencies-by-type": "type: count total",
    "method-calls": "method caller: invocations",
    "monitor-inflation": "site class: count total",
    "native-allocation-by-site": "site thread: samples bytes",
    "native-methods": "method: samples",
    "pinned-threads": "method: count total",
    "recording": ": events",
    "slow-io": "site: calls total",
    "socket-reads-by-host": "host: reads total",
    "socket-writes-by-host": "host: writes total",
    "thread-starters": "site: threads",
    "time-by-entry": "entry: total running io lock pool future sleep",
    "time-by-site": "site: total running io lock pool future sleep",
    "timeline": ": gcPauses allocated blocked io exceptions",
    "tlabs": ": insideCount insideTotal outsideCount outsideTotal",
    "vm-operations": "operation: count total",
}
# These show shares of the bytes that flame-allocation sums.
SHARES = {f"allocation-by-{key}": key for key in ("class", "thread")} | {
    "allocation-by-site": "method"
}
NOT_ADDITIVE = {
    "contention-by-address": "it counts distinct threads",
    "cores-used": "it shows rates",
    "descriptor-leaks": "it counts traces, which the agent takes at its own pace",
    "heap-growth-by-site": "it shows what is alive at one moment",
    **dict.fromkeys(
        ["history", *(f"history-{x}" for x in "allocation cpu exceptions signs waiting".split())],
        "it reads a store, by whole minutes",
    ),
    "old-objects-by-site": "it shows what is alive at one moment",
    "thread-start": "it counts only to filter",
    "throwing-methods": "a window without exception events falls back on allocation samples",
    "threads": "it shows one moment",
    "vital-signs": "it shows rates",
}
# The same name can stand for several threads or classes in one window and not in another.
QUALIFIER = re.compile(r' \([^()]*(#\d+|tid \d+|\.so)[^()]*\)(?=")')


def test_every_view_that_counts_or_sums_is_listed():
    text = "".join(path.read_text() for path in (ROOT / "views/definitions").glob("*.sql"))
    views = re.findall(r"^VIEW (\S+)\n(.*?);$", text, re.M | re.S)
    counting = {name for name, sql in views if re.search(r"\b(COUNT|SUM)\(", sql)}
    assert {*counting, "types"} == {*ADDITIVE, *SHARES, *NOT_ADDITIVE}


def all_rows(path, *window):
    views = answer("view", "limit=0", *window, "all-views", path)["views"]
    rows = {one["view"]: one["rows"] for one in views}
    for name in ADDITIVE.keys() - rows.keys():
        stack = ["stack=*a*"] if name.startswith("calle") else []
        rows[name] = answer("view", "limit=0", *stack, *window, name, path)["rows"]
    return rows


def amounts(path, *window):
    rows, sums = all_rows(path, *window), collections.Counter()

    def add(name, keys, column, amount):
        sums[name, QUALIFIER.sub("", json.dumps(keys)), column] += amount or 0

    for name, columns in ADDITIVE.items():
        keys, summed = (part.split() for part in columns.split(":"))
        for row in rows[name]:
            for column in summed:
                add(name, [row[key] for key in keys], column, row[column])
    allocated = sum(row["weight"] for row in rows["flame-allocation"])
    for name, key in SHARES.items():
        for row in rows[name]:
            add(name, [row[key]], "bytes", round(row["pressure"] * allocated))
    return {key: amount for key, amount in sums.items() if amount}


def assert_parts_add_up(path, seed):
    """Gives the views that had something to add up."""
    rng = random.Random(seed)
    events = answer("query", "SELECT DISTINCT endTime FROM *", path)
    start, end = (datetime.datetime.fromisoformat(one) for one in events["window"].values())
    # Anywhere, and exactly where an event or a chunk ends.
    cuts = [(start + (end - start) * rng.random()).isoformat(timespec="microseconds")]
    cuts = [cuts[0].replace("+", "000+"), *(rng.choice(events["rows"])["endTime"] for _ in "12")]
    cuts.append(
        rng.choice(answer("query", "SELECT DISTINCT chunkStart FROM *", path)["rows"])["chunkStart"]
    )
    cuts.sort()
    parts = collections.Counter()
    for first, last in zip([None, *cuts], [*cuts, None], strict=True):
        window = [f"{name}={time}" for name, time in (("from", first), ("to", last)) if time]
        parts.update(amounts(path, *window))
    whole = amounts(path)
    differences = {
        key: (whole.get(key), parts.get(key))
        for key in whole.keys() | parts.keys()
        if whole.get(key) != parts.get(key)
    }
    assert differences == {}, cuts
    return {name for name, _, _ in whole}


def test_every_such_view_adds_up(fresh_recording, tmp_path):
    seen = assert_parts_add_up(fresh_recording("25-chunks"), 0)
    seen |= assert_parts_add_up(fresh_recording("8-parallel"), 0)
    seen |= assert_parts_add_up(saved(tmp_path, rare.rare_events()), 0)
    for name in ("grafana-wall", "grafana-nativemem"):
        seen |= assert_parts_add_up(public_recording(name, tmp_path), 0)
    assert {*ADDITIVE, *SHARES} - seen == set()


@pytest.mark.parametrize("seed", range(3))
def test_events_that_end_just_at_a_cut(seed, tmp_path):
    assert assert_parts_add_up(saved(tmp_path, recordings.shop()), seed)


@pytest.mark.parametrize("seed", range(2))
def test_waits_that_have_not_ended(seed):
    seen = assert_parts_add_up(ROOT / "test/stored/samples-1.jfr", seed)
    assert {"blocked-by-site", "slow-io", "time-by-site", "timeline"} <= seen


@pytest.mark.full
@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize("name", fresh.RECORDINGS)
def test_on_each_jdk(name, seed, fresh_recording):
    assert len(assert_parts_add_up(fresh_recording(name), seed)) > 25


@pytest.mark.full
@pytest.mark.parametrize(
    "name",
    """grafana-cpool-uint64-constant-index grafana-event-with-type-zero jafar-datadog-deadlock
    grafana-kafka-cpu-lock-alloc jfrs-profiler-multichunk jmc-flush_incremental_metadata jmc-jdk21
    jmc-pid1 jmc-wls-medrec-jdk9""".split(),
)
def test_on_other_writers(name, tmp_path):
    assert assert_parts_add_up(public_recording(name, tmp_path), 1)
