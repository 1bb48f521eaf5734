"""The agent and the tool read the same of a repository whose files are cut short or misnamed."""

import json
import os

import pytest

from harness.jvm import wait_until
from support.tools import answer

NUMBERS = "SELECT number FROM Tick ORDER BY number"


def from_both(jvm):
    """The ticks, and whether there is a note of damage."""
    replies = [
        json.loads(jvm.ask(f"JFR.query format=json {NUMBERS}")),
        answer("query", NUMBERS, str(jvm.pid)),
        answer("query", NUMBERS, jvm.folder),
    ]
    return [
        (
            [row["number"] for row in reply["rows"]],
            "damaged" in [note["code"] for note in reply["notes"]],
        )
        for reply in replies
    ]


def file_with(jvm, text):
    return next((path for path in jvm.chunk_files() if text in path.read_bytes()), None)


@pytest.mark.jdks(17, 25)
def test_a_cut_file_is_read_up_to_its_last_whole_flush(launch):
    jvm = launch()
    jvm.tell("tick 2 kept-tick")
    # A request flushes.
    wait_until(lambda: from_both(jvm) == [([1, 2], False)] * 3, "the ticks are flushed")
    jvm.tell("tick 1 lost-tick", "rotate", "tick 1 later")
    assert from_both(jvm) == [([1, 2, 3, 4], False)] * 3
    path = file_with(jvm, b"lost-tick")
    os.truncate(path, path.read_bytes().index(b"lost-tick"))
    assert from_both(jvm) == [([1, 2, 4], True)] * 3


@pytest.mark.jdks(8, 11)
def test_a_part_is_read_once_it_is_completed(launch):
    jvm = launch(agent="rotate=1h")
    jvm.tell("tick 2 first-tick", "rotate", "tick 1 later", "rotate")
    # As a rotation leaves it that fails halfway.
    path = file_with(jvm, b"first-tick")
    part = path.rename(path.with_name("2001_01_01_00_00_00.part"))
    assert from_both(jvm) == [([1, 2, 3], False)] * 3
    os.truncate(part, part.stat().st_size - 1)
    assert from_both(jvm) == [([3], False)] * 3
