"""A thread's first allocation sample loses what is older than the recording, and nothing else."""

import datetime
import time

import pytest

from support.tools import output_of, values

pytestmark = pytest.mark.jdks(17, 21, 25)
MB = 1 << 20
BYTES = "SELECT thread, SUM(weight) FROM ALLOCATION_SAMPLES() GROUP BY 1"
# Every buffer gives a sample, so the sums are exact to within one.
OPTIONS = ["-Xmx512m", "-XX:TLABSize=256k", "-XX:-ResizeTLAB"]
RECORD = "JFR.start name={} +jdk.ObjectAllocationSample#throttle=1000000/s"


def megabytes(jvm, *window):
    # The JVM flushes each second.
    time.sleep(1.5)
    return {name: size / MB for name, size in values("query", *window, BYTES, str(jvm.pid))}


def about(**expected):
    return pytest.approx(expected, abs=4)


def only(found, *names):
    return {name: found.get(name, 0) for name in names}


def now():
    return f"from={datetime.datetime.now(datetime.UTC).isoformat()}"


def rotate(jvm):
    jvm.ask(f"JFR.dump filename={jvm.folder}/dump.jfr")


def test_a_large_array_stays_in_a_short_window(launch):
    jvm = launch(*OPTIONS, program=["Allocator"])
    jvm.ask(RECORD.format("all"))
    jvm.tell("pool 20")
    window = now()
    jvm.tell("pool 200 array")
    assert only(megabytes(jvm, window), "pool") == about(pool=200)
    assert "Allocator.array(int)" in jvm.ask(f"JFR.view allocation-by-site {window}")


def test_the_past_of_an_old_thread_is_taken_off_in_any_window(launch, tmp_path):
    jvm = launch(*OPTIONS, agent=None, program=["Allocator"])
    jvm.tell("early 900", "late 700", "sampled 50")
    jvm.jcmd(*RECORD.format("first").split())
    jvm.tell("early 200 array", "sampled 10")
    assert only(megabytes(jvm), "early", "sampled") == about(early=200, sampled=10)
    for _ in range(4):
        rotate(jvm)
    window = now()
    jvm.tell("late 30", "sampled 200 array")
    assert only(megabytes(jvm, window), "late", "sampled") == about(late=30, sampled=200)
    assert only(megabytes(jvm), "early", "late", "sampled") == about(
        early=200, late=30, sampled=210
    )

    # In a second recording, a first sample reaches back only to the end of the first.
    jvm.ask("JFR.stop name=first")
    jvm.tell("early 400")
    jvm.ask(RECORD.format("second"))
    jvm.tell("early 40")
    assert only(megabytes(jvm), "early") == about(early=40)
    jvm.ask(f"JFR.dump filename={tmp_path}/second.jfr")
    assert dict(values("query", BYTES, tmp_path / "second.jfr"))["early"] / MB == pytest.approx(
        40, abs=4
    )


def test_a_copy_of_the_later_chunks_loses_nothing(launch, tmp_path):
    jvm = launch(*OPTIONS, agent=None, program=["Allocator"])
    jvm.jcmd(*RECORD.format("only").split())
    jvm.tell("pool 100")
    # A chunk that starts this much later continues a recording.
    time.sleep(5.5)
    rotate(jvm)
    time.sleep(0.1)
    window = now()
    jvm.tell("pool 200 array")
    time.sleep(1.5)
    output_of("assemble", window, str(jvm.pid), path := tmp_path / "later.jfr")
    assert dict(values("query", BYTES, path))["pool"] / MB == pytest.approx(200, abs=4)
