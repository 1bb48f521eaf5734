"""From the first screen of watch to the cause."""

import contextlib
import re

import pytest

from harness.paths import TOOL
from support import recordings
from support.terminal import Terminal
from support.tools import answer, saved

UP, DOWN, ESCAPE = "\x1b[A", "\x1b[B", "\x1b"


def watch(*words):
    return contextlib.closing(Terminal(TOOL, "watch", *words, columns=120, rows=40))


def marks(screen, pattern):
    """Waits until the marked row, which is in reverse video, matches."""

    def marked():
        lines = screen.text().split("\n")[1:-1]
        return [line for y, line in enumerate(lines, 1) if screen.screen.buffer[y][0].reverse]

    screen.until(lambda: len(marked()) == 1 and re.search(pattern, marked()[0]), pattern)


@pytest.mark.jdks(8, 25)
def test_from_a_finding_and_a_thread_to_their_stacks(jdk, launch):
    jvm = launch(program=["Incidents"], classes=jdk.classes("incidents"))
    jvm.tell("monitor")
    jvm.await_rounds(10)
    with watch(str(jvm.pid)) as screen:
        screen.shows(r"overview.*^\w+ +Threads are stuck .*auditWhileLocked.*Threads.*^ +6 lock ")
        marks(screen, "^(CRITICAL|WARNING)")
        screen.press("\r")
        screen.shows(
            r" to [\d:]+  overview > blockers.*^Who: [^\n]*auditWhileLocked.*^Root: auditor"
        )
        screen.press("\r")
        screen.shows(r"> stacks.*^1 \(100.00%\)\n    at java.lang.Thread.sleep.*auditWhileLocked")
        screen.press(ESCAPE)
        marks(screen, "^Root: auditor")
        screen.press(ESCAPE)
        screen.shows(r"\A[^\n>]* overview .*^ +6 lock ")
        # From below, since a busy machine is a further finding.
        screen.press(DOWN * 5 + "k")
        marks(screen, "6 lock")
        screen.press("\r")
        screen.shows(r"^6 \(100.00%\)\n    at Incidents\$Ledger.post\(\)")


def test_a_row_opens_only_its_own_path_and_host(tmp_path):
    def waiter(number, entry):
        frames = ["java.lang.Thread.sleep", "com.shop.Db.wait", f"com.shop.Web.{entry}"]
        return (
            f'"web-{number}" #{number} prio=5 tid=0x{number} nid=0x{number} waiting on condition\n'
            "   java.lang.Thread.State: TIMED_WAITING (sleeping)\n"
            + "".join(f"\tat {frame}(A.java:1)\n" for frame in frames)
        )

    waiters = [waiter(i, "buy" if i < 4 else "look") for i in range(1, 6)]
    heading = "2026-01-01 12:00:00\nFull thread dump OpenJDK 64-Bit Server VM (25 mixed mode):\n"
    (tmp_path / "dump.txt").write_text("\n".join([heading, *waiters]))
    with watch("--view=threads", tmp_path / "dump.txt") as screen:
        marks(screen, "3 sleep")
        screen.press("\r")
        screen.shows(r"^3 \(100.00%\).*Web.buy")
    with watch("--view=slow-io", saved(tmp_path, recordings.two_hosts())) as screen:
        marks(screen, "db:5432")
        screen.press("\r")
        screen.shows(r"The stacks of: db:5432.*^8.00 s \(100.00%\)")


def test_callers_of_callers_and_back(tmp_path):
    source = saved(tmp_path, recordings.shop())
    with watch("--view=hot-methods", source) as screen:
        marks(screen, "Parser.parse")
        screen.press(DOWN)
        marks(screen, "HashMap.hash")
        screen.press("\r")
        rows = answer("view", "--stack=java.util.HashMap.hash", "callers", source)["rows"]
        screen.shows(".*".join(rf"{re.escape(row['caller'])} +{row['samples']} " for row in rows))
        screen.press("\r")
        screen.shows(
            r"hot-methods > callers > callers.*Cart.checkout\S* +com.shop.Main.main\S* +59 "
        )
        screen.press(ESCAPE)
        screen.shows(r"hot-methods > callers  ")
        screen.press(ESCAPE)
        marks(screen, r"HashMap.hash\S* +80 ")


def test_a_slash_searches_the_views_and_a_row_has_the_stacks_of_its_own_events(tmp_path):
    source = saved(tmp_path, recordings.shop())
    with watch(source) as screen:
        screen.shows("overview.*q quit")
        screen.press("/qlx")
        screen.shows("No view has these words.*Search: qlx_")
        screen.press("\x1b")
        screen.shows("overview.*No findings")
        screen.press("/allocation by sitx\x7fe")
        marks(screen, "^> allocation-by-site ")
        screen.press("\r")
        marks(screen, r"String.<init>.* 60.00%")
        screen.press("\r")
        screen.shows(
            r"^5.9 kB \(100.00%\)\n    at java.lang.String.<init>[^\n]*"
            r"\n    at com.shop.Parser.parse"
        )


@pytest.mark.parametrize(
    "view",
    """time-by-site time-by-entry blocked-by-site slow-io contention-by-site contention-by-class
    contention-by-thread allocating-methods allocation-by-class allocation-by-thread
    throwing-methods exception-by-site exception-by-type errors-by-site""".split(),
)
def test_the_first_row_of_a_real_view_has_stacks(view, fresh_recording):
    with watch(f"--view={view}", fresh_recording("25-g1")) as screen:
        marks(screen, r"\w")
        screen.press("\r")
        screen.shows(r"^The stacks of: .*\(\d+\.\d\d%\)\n    (at |No stack)")
