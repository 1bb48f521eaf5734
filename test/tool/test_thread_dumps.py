"""Files of thread dumps as a source. test_hangs.py has those of real JVMs."""

import pytest

from support.tools import answer, failure_of, note_codes, values, view

DUMP = """\
2026-03-01 12:00:{second:02}
Full thread dump OpenJDK 64-Bit Server VM (17.0.9+9 mixed mode, sharing):

"wörker-1" #21 cpu=3.10ms tid=0x00007f01 nid=0x101 waiting for monitor entry  [0x00007f11]
   java.lang.Thread.State: BLOCKED (on object monitor)
\tat com.shop.Cart.total(Cart.java:12)
\t- waiting to lock <0x00000000e1> (a com.shop.Cart)
\tat com.shop.Api.checkout(Api.java:7)
\tat java.lang.Thread.run(java.base@17.0.9/Thread.java:840)

"say "hello"" #22 cpu=1.00ms tid=0x00007f02 nid=0x102 runnable  [0x00007f12]
   java.lang.Thread.State: RUNNABLE
\tat sun.nio.ch.SocketDispatcher.read0(java.base@17.0.9/Native Method)
\tat org.postgresql.core.PGStream.receiveChar(PGStream.java:453)
\tat com.shop.Cart.refresh(Cart.java:30)
\t- locked <0x00000000e1> (a com.shop.Cart)
\tat java.lang.Thread.run(java.base@17.0.9/Thread.java:840)

"VM Thread" os_prio=0 cpu=1.00ms elapsed=9.00s tid=0x00007f03 nid=0x103 runnable

JNI global refs: 6, weak refs: 0
"""
ONE = DUMP.format(second=0)
QUERY = "SELECT thread, state, site, call, holder FROM THREADS() ORDER BY state"
ROWS = [
    (
        'say "hello"',
        "io",
        "com.shop.Cart.refresh(...)",
        "org.postgresql.core.PGStream.receiveChar(...)",
        None,
    ),
    ("wörker-1", "lock", "com.shop.Cart.total(...)", None, 'say "hello"'),
]


def written(folder, content, name="dump.txt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(ONE, id="clean"),
        pytest.param("4711:\n" + ONE, id="jcmd"),
        pytest.param(ONE.replace("\n", "\r\n"), id="windows"),
        pytest.param(ONE.replace("\n", "\r\n").encode("utf-16"), id="powershell"),
        pytest.param(ONE.encode("utf-8-sig"), id="byte order mark"),
        pytest.param(ONE.replace("\t", "    ").replace("\n", " \n"), id="copied from a terminal"),
        pytest.param(
            f"INFO started\n{ONE}Heap\n garbage-first heap\nINFO went on\n", id="in a log"
        ),
    ],
)
def test_a_dump_reads_alike_however_it_was_saved(tmp_path, content):
    path = written(tmp_path, content)
    assert values("query", QUERY, path) == ROWS
    assert not answer("view", "threads", path)["partial"]


def test_several_dumps_are_a_series_in_any_order_and_in_one_file(tmp_path):
    dumps = [DUMP.format(second=second) for second in (20, 0, 10)]
    (tmp_path / "folder").mkdir()
    files = [written(tmp_path / "folder", dump, f"{i}.txt") for i, dump in enumerate(dumps)]
    for source in (files, [tmp_path / "folder"], [written(tmp_path, "".join(dumps))]):
        (row,) = answer("view", "blockers", *source)["rows"][-1:]
        assert (row["waiters"], row["longest"], row["certain"]) == (1, 20 * 10**9, True)
        for name in ("blocked-by-site", "slow-io"):
            (waits,) = answer("view", name, *source)["rows"]
            assert (waits["total"], waits["waiting"]) == (21 * 10**9, 1)
        assert values("query", "SELECT COUNT(*) FROM ThreadDump", *source) == [(3,)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ONE.replace("\tat com.shop.Api", "oops at com.shop.Api"), "line 8: expected a frame"),
        (ONE + ONE.replace("(Cart.java:12)", ""), "line 27: expected a frame"),
        ("".join(ONE.splitlines(True)[:3]), "line 1: the dump has no threads"),
        ('{\n"threadDump": {\n"processId": "1",\n oops}}', "line 4"),
    ],
)
def test_a_dump_that_cannot_be_parsed_gets_an_error_with_its_line(tmp_path, content, message):
    error = failure_of("view", "threads", written(tmp_path, content))
    assert message in error and "dump.txt" in error


def test_a_dump_that_is_cut_off_says_so(tmp_path):
    path = written(tmp_path, ONE.partition('"say')[0])
    assert answer("view", "threads", path)["partial"] and "damaged" in note_codes(
        "view", "threads", path
    )


def test_max_by_takes_its_values_from_one_row(tmp_path):
    query = "SELECT MAX_BY(state, LENGTH(state)), MAX_BY(call, LENGTH(state)) FROM THREADS()"
    assert values("query", query, written(tmp_path, ONE)) == [("lock", None)]


def test_names_in_a_dump_stay_text(tmp_path):
    path = written(
        tmp_path, ONE.replace("wörker", "\x1b[2J").replace("Cart.total", "Cart.\x1b]0;x")
    )
    assert "\x1b" not in view("threads", path) + view("blockers", path)


@pytest.mark.parametrize(
    ("name", "pool"),
    [
        ("http-nio-8080-exec-17", "http-nio-8080-exec-*"),
        ("http-nio-10.0.0.1-8080-exec-5", "http-nio-10.0.0.1-8080-exec-*"),
        ("pool-3-thread-12", "pool-3-thread-*"),
        ("qtp1234567-45", "qtp1234567-*"),
        ("C2 CompilerThread0", "C2 CompilerThread*"),
        ("log4j", "log4j"),
        ("session-9f3a7c21-reader", "session-*-reader"),
    ],
)
def test_a_pool_is_a_name_without_the_threads_number(tmp_path, name, pool):
    assert values("query", f"SELECT POOL('{name}') FROM ThreadDump", written(tmp_path, ONE)) == [
        (pool,)
    ]
