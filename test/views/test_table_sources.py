"""DEADLOCKS(), on dumps in the shapes that HotSpot and the agent write."""

import pytest

from support.chunks import SECOND, START, STRING, Chunk, Field
from support.tools import answer, jfrview, saved, values

MONITOR = """Full thread dump
"idle" #9 prio=5
\tat shop.Idle.run(Idle.java:3)

Found one Java-level deadlock:
=============================
"pay "1": x":
  waiting to lock monitor 0x00007f10 (object 0x00000006c20, a shop.Account),
  which is held by "pay "2""

"pay "2"":
  waiting to lock monitor 0x00007f11 (object 0x00000006c21, a java.lang.Object),
  which is held by "pay "1": x"

Java stack information for the threads listed above:
===================================================
"pay "1": x":
\tat shop.Bank.transfer(Bank.java:12)
\t- waiting to lock <0x00000006c20> (a shop.Account)
\tat shop.Bank.run(Bank.java:5)
"pay "2"":
\tat shop.Bank.audit(Bank.java:30)
"""
LOCK = """Found one Java-level deadlock:
"a":
  waiting for ownable synchronizer 0x6c20, (a java.util.concurrent.locks.ReentrantLock$FairSync),
  which is held by "b"

Java stack information for the threads listed above:
"a":
\tat jdk.internal.misc.Unsafe.park(java.base@25/Native Method)
\tat java.util.concurrent.locks.LockSupport.parkNanos(java.base@25/LockSupport.java:271)
\tat java.util.concurrent.locks.ReentrantLock.tryLock(java.base@25/ReentrantLock.java:480)
\tat shop.Stock.take(Stock.java:8)
"""
NO_STACK = """Found one Java-level deadlock:
"a":
  waiting for a lock (a shop.Account),
  in JNI, which is held by "b"

Java stack information:
"a":
"b":
\tat shop.Other.run(Other.java:1)
"""


def dumps(folder, *texts, event="jdk.ThreadDump"):
    chunk = Chunk()
    chunk.event_type(event, "Dump", START, Field("result", STRING))
    for second, text in enumerate(texts):
        chunk.add(event, startTime=second * SECOND, result=text)
    return saved(folder, chunk)


@pytest.mark.parametrize("event", ["jdk.ThreadDump", "jfrview.DeadlockCheck"])
def test_each_dump_is_a_row(tmp_path, event):
    cut = MONITOR[: MONITOR.index("  which")]
    path = dumps(tmp_path, "All is well", MONITOR, LOCK, NO_STACK, cut, event=event)
    sql = "SELECT deadlocked, waiter, lock, holder, site FROM deadlocks() ORDER BY time"
    fair = "java.util.concurrent.locks.ReentrantLock$FairSync"
    assert values("query", sql, path) == [
        (False, None, None, None, None),
        (True, 'pay "1": x', "shop.Account", 'pay "2"', "shop.Bank.transfer(Bank.java:12)"),
        (True, "a", fair, "b", "shop.Stock.take(Stock.java:8)"),
        (True, "a", "shop.Account", "b", None),
        (True, 'pay "1": x', "shop.Account", None, None),
    ]


@pytest.mark.parametrize(
    ("name", "shown"),
    [("SELECT a\nFROM t", "SELECT a\nFROM t"), ("GET /x?token=abc", "GET /x?token=****")],
)
def test_names_with_line_breaks_and_secrets(tmp_path, name, shown):
    path = dumps(tmp_path, LOCK.replace('"a"', f'"1 {name}"').replace('"b"', f'"2 {name}"'))
    assert values("query", "SELECT waiter, holder, site FROM DEADLOCKS()", path) == [
        (f"1 {shown}", f"2 {shown}", "shop.Stock.take(Stock.java:8)")
    ]


def test_a_finding_is_from_one_dump(tmp_path):
    (finding,) = answer("triage", dumps(tmp_path, MONITOR, NO_STACK))["rows"]
    assert "a waits for a shop.Account that b holds" in finding["evidence"]
    assert finding["responsible"] is None


def test_it_is_grouped_and_joined_like_a_subquery(tmp_path):
    path = dumps(tmp_path, LOCK, "All is well", LOCK)
    sql = """SELECT d.holder, COUNT(*) FROM DEADLOCKS() d
             JOIN (SELECT endTime FROM ThreadDump) t ON d.time = t.endTime
             WHERE deadlocked GROUP BY 1"""
    assert values("query", sql, path) == [("b", 2)]


def test_a_recording_without_dumps_has_no_rows(tmp_path):
    assert values("query", "SELECT * FROM DEADLOCKS()", dumps(tmp_path, event="shop.Order")) == []


def test_an_unknown_table_is_named(tmp_path):
    result = jfrview("query", "SELECT * FROM LOCKS()", dumps(tmp_path, LOCK))
    assert result.returncode == 2
    assert "there is no table LOCKS(). The tables are: CPU_SAMPLES()" in result.stderr
