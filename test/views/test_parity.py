"""Every view against JDK 25's, on fresh recordings of all five JDKs and on public ones."""

import collections
import functools
import re
import struct

import pytest

from harness.paths import ROOT
from harness.tables import rows_of, with_ties_sorted
from support import fresh, rare
from support.recordings import PUBLIC_NAMES
from support.tools import (
    answer,
    largest_only_in_full,
    public_recording,
    run_jfr,
    saved,
    values,
    view,
)

LIMIT = 25
# What jfrview adds to tell two of one name apart.
QUALIFIER = re.compile(r" \((?:[^()]*#\d+|tid \d+|[\w.]*\.so[.\d]*)\)$")
OWN_BYTES = "SELECT SUM(weight) FROM ALLOCATION_SAMPLES()"
ALL_BYTES = "SELECT SUM(weight) FROM jdk.ObjectAllocationSample"
# By what factor their tick counters run faster than their headers say. The JDK believes the header.
WRONG_FREQUENCIES = {
    "grafana-cpool-uint64-constant-index": 1.28,
    "grafana-dd-trace-java": 1.28,
    "grafana-object-allocation-sample": 1.28,
    "jmc-wls-medrec-jdk9": 1.04,
}

NATIVE_FRAME = {"A native frame of async-profiler": "hot-methods"}
NO_LABEL = {"An event type without a label": "events-by-count events-by-name"}
ONE_EVENT = {"The length of a recording of one event": "recording"}
LATER_TYPE = {
    "An event type that first appears in a later chunk": "events-by-count events-by-name recording"
}
FORMAT_1 = {"The event type of a setting, in files of format 1.0": "active-settings"}
DRIFT = {"A tick counter with a wrong frequency, or a wall clock that was set": "recording"}
DATED = {"Data that spans 23 hours or more": "active-recordings"}
# The views of public recordings in which one of the manual's general differences shows.
GENERAL_DIFFERENCES = {
    "grafana-kafka-cpu-lock-alloc": NATIVE_FRAME,
    "grafana-object-allocation-sample": NO_LABEL,
    "jfrs-profiler-multichunk": NATIVE_FRAME,
    "jmc-allocation_10s_before": FORMAT_1,
    "jmc-char_attribute": NO_LABEL | ONE_EVENT,
    "jmc-flush_incremental_metadata": {
        "Times in later chunks": "cpu-load-samples thread-count recording"
    },
    "jmc-io_test": DRIFT,
    "jmc-jdk15": LATER_TYPE | DATED,
    "jmc-openjdk8u292": ONE_EVENT,
    "jmc-overlap": DRIFT,
    "jmc-pid1": NO_LABEL,
    "jmc-wls-medrec-jdk9": LATER_TYPE | FORMAT_1,
}


def documented_differences():
    text = (ROOT / "docs/differences.md").read_text().partition("## Everywhere")[0]
    rows = [line.split(" | ") for line in text.split("\n") if line.startswith("| `")]
    return {name: row[-1].strip(" |") for row in rows for name in re.findall(r"`(.*?)`", row[0])}


STILL_COMPARED = documented_differences()


def sections_by_title(text, titles):
    """Cuts the output of all-views at its titles. Empty views, and the JDK's failures, end one."""
    sections, title = {}, None
    lines = text.split("\n")
    for before, line in zip(["", *lines], lines, strict=False):
        name = line.strip().removesuffix(" (Experimental)")
        if line.startswith(("No events found for '", "Can't find ", "Missing event found")):
            sections[line[21:-2]], title = "", None
        elif name in titles and before == "" and not line.endswith(" ") and name not in sections:
            sections[title := name] = line + "\n"
        elif title:
            sections[title] += line + "\n"
    return {
        title: section.rstrip("\n") + "\n" if section else "" for title, section in sections.items()
    }


def sort_heading(query, columns):
    """The first column, unless the query ends in an ORDER BY."""
    names = re.findall(r"ORDER BY (\w+)", query)
    return next(
        (one["label"] for one in columns if names and one["name"] == names[-1]), columns[0]["label"]
    )


def cells(text, without=()):
    """The rows as a multiset, with wrapped lines dropped and no qualifiers."""
    rows = [
        tuple(QUALIFIER.sub("", cell) for heading, cell in row.items() if heading not in without)
        for row in rows_of(text)
    ]
    return collections.Counter(row for row in rows if set(row) - {"", "N/A"})


def assert_rows_are_among(shown, whole):
    """Each row that is shown, whose cells may be cut, must stand for another row of `whole`."""
    left = cells(whole)
    # A cut row can fit several, so the uncut ones choose first.
    for row in sorted(cells(shown).elements(), key=lambda row: "".join(row).count("...")):
        patterns = [re.compile(re.escape(cell).replace(re.escape("..."), ".*")) for cell in row]
        fits = (
            one for one, count in left.items() if count and all(map(re.fullmatch, patterns, one))
        )
        match = next(fits, None)
        assert match, f"the whole table lacks {row}"
        left[match] -= 1


def compare_tables(ours, theirs, rule, sorted_by, same_layout, uncut):
    """`uncut` gives our table with all its rows, and with whole cells."""
    headings = list(rows_of(theirs)[0])
    assert list(rows_of(ours)[0]) == headings
    if rule == "Every row of the JDK's is there":
        keys = {row[headings[0]] for row in rows_of(theirs)} - {"N/A"}
        assert keys <= {row[headings[0]] for row in rows_of(ours)}
        if len(rows_of(ours)) != len(rows_of(theirs)):
            return assert_rows_are_among(theirs, uncut())
    if rule.startswith("All but"):
        without = re.findall(r"`(.*)`", rule) or headings[-1:]
        assert cells(ours, without) == cells(theirs, without)
    elif rule != "Headings":
        order = [
            [row[sorted_by] for row in rows_of(text) if row[sorted_by]] for text in (ours, theirs)
        ]
        assert order[0] == order[1]
        if len(order[0]) != len(rows_of(ours)):  # Some rows take several lines.
            assert sorted(ours.split("\n")) == sorted(theirs.split("\n"))
            return
        # The limit can cut through a tie, of which each side then shows other rows.
        if len(order[0]) == LIMIT:
            whole = uncut()
            assert_rows_are_among(theirs, whole)
            assert_rows_are_among(ours, whole)
        if same_layout and not any(
            QUALIFIER.search(cell) for row in rows_of(ours) for cell in row.values()
        ):
            assert with_ties_sorted(ours, sorted_by, LIMIT) == with_ties_sorted(
                theirs, sorted_by, LIMIT
            )
        elif len(order[0]) != LIMIT:
            assert cells(ours) == cells(theirs)


def uncut_table(name, path):
    return view("--secrets", "show", "--limit", "0", "--width", "4000", name, path)


def sections_of_the_jdk(path, views):
    def sections_of(name):
        result = run_jfr("view", name, path)
        return sections_by_title(result.stdout, {one["title"] for one in views}), result.returncode

    sections, crashed = sections_of("all-views")
    if crashed:  # In one view, and its output stops somewhere before that.
        sections.popitem()
        for one in views:
            if one["rows"] and one["title"] not in sections:
                section, crashed = sections_of(one["view"])
                sections |= {} if crashed else section
    return sections


def has_all_allocation_samples(path):
    return "ObjectAllocationSample" in view("types", path) and values(
        "query", OWN_BYTES, path
    ) == values("query", ALL_BYTES, path)


def with_frequency_times(factor, data):
    data, at = bytearray(data), 0
    while at < len(data):
        size, frequency = (struct.unpack_from(">q", data, at + field)[0] for field in (8, 56))
        struct.pack_into(">q", data, at + 56, round(frequency * factor))
        at += size
    return bytes(data)


def compare_all_views(path, same_layout=True, excused=(), is_dated=False):
    """Gives the names of the views that both show rows for."""
    views = answer("view", "all-views", path)["views"]
    titles = {one["title"] for one in views}
    text = view("--secrets", "show", "all-views", path)
    if is_dated:
        text = re.sub(r"\d{4}-\d\d-\d\d (?=\d\d:)", " " * 11, text)
    ours = sections_by_title(text, titles)
    queries = sections_by_title(view("--verbose", "--limit", "1", "all-views", path), titles)
    theirs = sections_of_the_jdk(path, views)
    assert len(theirs) > 10
    compared, failures = set(), []
    for one in views:
        name, title = one["view"], one["title"]
        if not theirs.get(title) or name in excused:
            continue
        rule = STILL_COMPARED.get(name, "Everything")
        if rule.endswith("is left out") and not has_all_allocation_samples(path):
            rule = "Headings"
        if rule.endswith("several agents") and len(one["rows"]) > 1:
            rule = "Headings"
        try:
            if rule.endswith("N/A") and "N/A" in ours[title]:
                assert re.findall(r"^.*?:", ours[title], re.M) == re.findall(
                    r"^.*?:", theirs[title], re.M
                )
            elif theirs[title].split("\n")[1].startswith("-"):
                assert ours[title] == theirs[title]
            else:
                compare_tables(
                    ours[title],
                    theirs[title],
                    rule,
                    sort_heading(queries[title], one["columns"]),
                    same_layout,
                    functools.partial(uncut_table, name, path),
                )
            compared.add(name)
        except (AssertionError, IndexError, KeyError) as failure:
            failures.append(f"{name}: {str(failure)[:600]}")
    assert not failures, "\n".join(failures)
    return compared


def test_a_wrong_cell_shows_even_where_all_rows_tie_at_the_limit():
    def table(names):
        return "Name  Count\n----- -----\n" + "".join(f"{name:5}     1\n" for name in names)

    names = [f"n{number}" for number in range(2 * LIMIT)]
    rest = ("Everything", "Count", True, lambda: table(names))
    compare_tables(table(names[:LIMIT]), table(names[LIMIT:]), *rest)
    right, wrong = table(names[:LIMIT]), table(["wrong", *names[LIMIT + 1 :]])
    for sides in ((right, wrong), (wrong, right)):
        with pytest.raises(AssertionError, match="the whole table lacks"):
            compare_tables(*sides, *rest)


def test_all_83_views_on_fresh_recordings(fresh_recording, tmp_path):
    compared = compare_all_views(saved(tmp_path, rare.rare_events()))
    for name in ("25-g1", "8-parallel"):
        compared |= compare_all_views(fresh_recording(name))
    everything = {
        one["view"] for one in answer("view", "all-views", tmp_path / "made.jfr")["views"]
    }
    assert len(everything) == 83
    assert everything - compared == set()
    assert set(STILL_COMPARED) <= everything


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if recipe.version == 25 else [pytest.mark.full])
        for name, recipe in fresh.RECORDINGS.items()
        if name not in ("25-g1", "8-parallel")
    ],
)
def test_other_jdks_and_collectors(name, fresh_recording):
    assert len(compare_all_views(fresh_recording(name))) > 45


@pytest.mark.parametrize("name", largest_only_in_full(PUBLIC_NAMES))
def test_public_recordings(name, tmp_path):
    path = public_recording(name, tmp_path)
    if name in WRONG_FREQUENCIES:
        longest = values("query", "SELECT MAX(duration) FROM *", path)[0]
        path.write_bytes(with_frequency_times(WRONG_FREQUENCIES[name], path.read_bytes()))
        assert longest == pytest.approx(
            values("query", "SELECT MAX(duration) FROM *", path)[0], rel=0.002
        )
    is_format_1 = path.read_bytes()[5] == 1
    manual = (ROOT / "docs/differences.md").read_text()
    cases = GENERAL_DIFFERENCES.get(name, {})
    assert all(f"\n| {case} |" in manual for case in cases)
    is_dated = DATED.keys() <= cases.keys()
    excused = " ".join(cases.values()).split()
    compared = compare_all_views(path, not is_format_1 and not is_dated, excused, is_dated)
    # These two have next to no events.
    assert compared or name in ("jmc-hs_err_jdk-16", "jmc-char_attribute")
