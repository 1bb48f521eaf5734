"""The commands that the notes of empty views suggest."""

import json
import shlex

import pytest

from harness.jvm import wait_until
from support.tools import output_of

# For each view that is empty by default on some JDK: what makes Puppet give it a row, and a column
# that then has a value.
PROMISES = {
    "exception-by-site": ("throw", "method"),
    "longest-class-loading": ("late", "class"),
    "allocation-by-site": ("garbage", "method"),
    "tlabs": ("garbage", "insideTotal"),
    "safepoints": ("gc", "duration"),
    "gc-allocation-trigger": ("garbage", "method"),
    "object-statistics": ("gc", "class"),
}


def reply_to(jvm, view):
    if jvm.jdk.version < 17:
        jvm.tell("rotate")
    return json.loads(jvm.ask(f"JFR.view {view} format=json limit=0"))


def suggestion_in(reply):
    return next((one["message"] for one in reply["notes"] if one["code"] == "switched-off"), None)


def follow(message):
    output_of(*shlex.split(message.partition("run: jfrview ")[2].partition(" or: ")[0]))


@pytest.mark.jdks(8, 11, 17, 21, 25)
def test_each_gives_what_it_promises(launch):
    jvm = launch("-Xmx128m", agent="rotate=1h")
    # By default only slow safepoints are recorded, and the view has nothing to add to.
    output_of("record", "--duration=9m", "--events=SafepointBegin", str(jvm.pid))
    jvm.tell("gc")
    followed = 0
    for view, (command, column) in PROMISES.items():
        if message := suggestion_in(reply_to(jvm, view)):
            follow(message)
            followed += 1

        def has_value(view=view, command=command, column=column):
            jvm.tell(command)
            rows = reply_to(jvm, view)["rows"]
            named = view != "exception-by-site"
            return any(row[column] and (named or "Puppet" in row[column]) for row in rows)

        wait_until(has_value, f"{view} has a {column}", 20)
    assert followed >= 4
    assert jvm.ask("JFR.check").count("duration=10m") == followed


@pytest.mark.jdks(8, 11, 17, 21, 25)
def test_the_recording_ends_and_leaves_no_file(launch):
    jvm = launch(agent="rotate=1h")
    follow(suggestion_in(reply_to(jvm, "tlabs")).replace(" 10m", " 1s"))
    wait_until(lambda: jvm.ask("JFR.check").count("name=") == 1, "it has ended")
    assert list(jvm.folder.glob("*.jfr")) == []
    jvm.tell("gc")
    assert (jvm.stderr(), jvm.unexpected_output) == ("", [])
