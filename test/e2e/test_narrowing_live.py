"""Finding an incident and its code, through the real jcmd."""

import datetime
import json
import time

from harness.jvm import compile_only
from harness.tables import rows_of
from support.samples import ALPHA, BETA, await_samples


def test_what_changed_and_where(launch):
    jvm = launch("-Duser.timezone=UTC", *compile_only("Puppet"))
    jvm.tell("alpha")
    await_samples(jvm, 200, ALPHA)
    jvm.tell("beta")
    changed = datetime.datetime.now(datetime.UTC).strftime("%H:%M:%S.%f")
    began = time.monotonic()
    await_samples(jvm, 150, BETA)
    jvm.tell("idle", "rotate")

    rows = rows_of(jvm.jcmd("JFR.view", "hot-methods", f"from={changed}", "compare=previous"))
    assert {
        (row["Method"], row["Change /s"].startswith("-"), row["Within Noise"]) for row in rows[:2]
    } == {
        (ALPHA, True, "false"),
        (BETA, False, "false"),
    }
    since_change = f"from=-{time.monotonic() - began:.1f}s"
    for option, method in [(f"to={changed}", ALPHA), (since_change, BETA), ("stack=*.beta", BETA)]:
        assert (
            rows_of(jvm.ask(f"JFR.view hot-methods thread=worker {option}"))[0]["Method"] == method
        )
    assert rows_of(jvm.ask("JFR.view callers stack=Puppet.beta"))[0]["Called by"] == "Puppet.work()"

    timeline = jvm.ask("JFR.view timeline")
    assert timeline.isascii()
    assert "#" in timeline.partition("\nCPU ")[2].partition("peak")[0]

    stacks = jvm.jcmd("JFR.view", "flame", "thread=worker", "limit=1").splitlines()
    assert (
        stacks[0]
        .rpartition(" ")[0]
        .endswith(("Puppet.work;Puppet.alpha", "Puppet.work;Puppet.beta"))
    )
    assert stacks[1].startswith("[other stacks] ")
    assert stacks[-2].startswith("# Note: Only the 1 heaviest")
    assert stacks[-1].startswith("# Timespan: ")
    error = json.loads(jvm.ask("JFR.view gc format=json compare=/etc/passwd"))["error"]
    assert "Only the jfrview tool" in error
