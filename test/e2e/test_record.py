"""jfrview record."""

import pytest

from harness.jvm import wait_until
from support.tools import failure_of, jfrview, output_of, values


def throws(jvm):
    jvm.tell("throw", "rotate")
    query = "SELECT COUNT(*) FROM JavaExceptionThrow WHERE thrownClass LIKE '%.IllegalState%'"
    return values("query", query, str(jvm.pid))[0][0]


@pytest.mark.parametrize("agent", ["settings=default", None])
def test_it_records_more_and_ends_by_itself(jdk, launch, agent):
    jvm = launch(*([] if agent else ["-XX:StartFlightRecording"]), agent=agent)
    assert throws(jvm) == 0 or jdk.version == 25
    assert "JavaExceptionThrow" in output_of("record", "--duration", "4s", str(jvm.pid))
    assert "jfrview-record" in jvm.ask("JFR.check")
    during = throws(jvm)
    assert during > 0
    wait_until(lambda: "jfrview-record" not in jvm.ask("JFR.check"), "it has ended")
    assert jdk.version == 25 or throws(jvm) == during
    assert "(running)" in jvm.ask("JFR.check")
    assert sorted(path.name for path in jvm.folder.glob("*.jfr")) == [] and jvm.stderr() == ""


def test_it_times_methods_where_the_jdk_can(jdk, launch):
    jvm = launch()
    words = ["record", "--duration", "3s", "--time", "Puppet::tick", str(jvm.pid)]
    if jdk.version < 25:
        assert "needs a JVM of JDK 25" in failure_of(*words)
        return
    output_of(*words)
    jvm.tell("tick 7 timed")
    wait_until(lambda: "jfrview-record" not in jvm.ask("JFR.check"), "it has ended")
    assert values("query", "SELECT MAX(invocations) FROM MethodTiming", str(jvm.pid)) == [(7,)]


@pytest.mark.jdks(25)
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--duration", "2h"], "1h"),
        (["--duration", "0"], "1h"),
        (["--events", "SocketRed"], "SocketRead"),
    ],
)
def test_what_it_refuses_starts_nothing(puppet, words, message):
    result = jfrview("record", *words, str(puppet.pid))
    assert result.returncode == 2 and message in result.stderr
    assert "jfrview-record" not in puppet.ask("JFR.check")
