"""jfrview watch on a pseudo-terminal."""

import contextlib
import gzip
import os
import re
import signal
import subprocess
import termios

import pytest

from harness.paths import TOOL
from support import recordings
from support.chunks import SECOND, START, STRING, Chunk, Field
from support.raw_chunks import Key, RawChunk
from support.terminal import ENTER_FULL_SCREEN, Terminal
from support.tools import jfrview, saved, values, view

UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")
SHOP_SHOWN = r"\AAT REST  all data .* 1,202 .*^q quit"


@pytest.fixture
def terminal(tmp_path):
    with contextlib.ExitStack() as stack:

        def start(*command, **settings):
            opened = Terminal(*command, folder=tmp_path, **settings)
            stack.callback(opened.close)
            return opened

        yield start


@pytest.fixture
def watch(terminal):
    """It starts with hot-methods, unless a view is given."""

    def start(*words, **settings):
        has_view = any(str(word).startswith("--view=") for word in words)
        return terminal(TOOL, "watch", *["--view=hot-methods"] * (not has_view), *words, **settings)

    return start


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path, recordings.shop())


def table_of(*words):
    """A pattern for the text that `jfrview view` gives."""
    return re.escape("\n".join(line.rstrip() for line in view(*words).strip("\n").splitlines()))


def test_keys_change_the_view_and_the_window(watch, shop):
    screen = watch(shop)
    screen.shows(r"\AAT REST  all data up to 2023-11-15 12:00:30  hot-methods")
    for keys, words in [
        ("", ["hot-methods"]),
        ("\t", ["allocation-by-site"]),
        (RIGHT, ["contention-by-site"]),
        (LEFT + "\x1b[Z", ["hot-methods"]),
        ("-" * 9, ["--maxage=10s", "hot-methods"]),
        ("+", ["--maxage=30s", "hot-methods"]),
    ]:
        screen.press(keys)
        screen.shows(table_of("--width=100", *words, shop))
    screen.shows(r"\AAT REST  last 30s ")
    screen.press(LEFT * 4)
    screen.shows(r"\A[^\n]* triage [^\n]*\s+Triage of ")


def test_the_list_has_all_views(watch, shop):
    screen = watch(shop)
    screen.press("v" + END)
    screen.shows("^> vm-operations +[A-Z]")
    screen.press("\x1b")
    screen.shows(SHOP_SHOWN)
    screen.press("v" + HOME + DOWN * 6 + UP + "\r")
    screen.shows(table_of("--width=100", "contention-by-site", shop))


def test_a_long_view_scrolls(watch, tmp_path):
    chunk = Chunk()
    chunk.event_type("test.Line", "Line", START, Field("text", STRING))
    for number in range(100):
        chunk.add("test.Line", startTime=number, text=f"line-{number}.")
    screen = watch("--view=Line", saved(tmp_path, chunk))
    screen.shows(r"line-0\..* 1-\d+ of 104$")
    screen.press(END)
    screen.shows(r"line-99\..*-104 of 104$")
    screen.press(DOWN * 5 + UP)
    screen.shows(r"line-98\.\nq quit.*-103 of 104$")


@pytest.mark.parametrize(
    ("keys", "status"), [("q", 0), ("\x03", -signal.SIGINT), ("\x1c", -signal.SIGQUIT)]
)
def test_a_key_that_ends_it_restores_the_terminal(keys, status, watch, shop):
    screen = watch(shop)
    screen.shows(SHOP_SHOWN)
    taken = screen.state()
    assert taken["full screen"] and taken["cursor hidden"]
    assert not taken["line modes"][3] & (termios.ECHO | termios.ICANON)
    screen.press(keys)
    assert screen.exit_status() == status
    assert screen.state() == screen.first_state


@pytest.mark.parametrize("name", "TERM HUP USR1 XCPU SEGV BUS ABRT FPE ILL".split())
def test_a_signal_restores_the_terminal(name, watch, tmp_path):
    # A chunk of this size is one that other commands map, with their own handler for SIGBUS.
    chunk = recordings.sample(recordings.profile_chunk(), 40_000, recordings.stack(recordings.MAIN))
    assert len(bytes(chunk)) > 256 << 10
    screen = watch(saved(tmp_path, chunk))
    screen.shows("40,000")
    number = signal.Signals[f"SIG{name}"]
    screen.process.send_signal(number)
    assert screen.exit_status() == -number
    assert screen.state() == screen.first_state


def test_it_ends_with_its_terminal_even_if_sighup_is_ignored(terminal, shop):
    screen = terminal(
        "sh", "-c", 'trap "" HUP; exec "$0" watch --view=hot-methods "$1"', TOOL, shop
    )
    screen.shows(SHOP_SHOWN)
    screen.hang_up()
    assert screen.process.wait(30) == 1


def test_ctrl_z_bg_and_fg(terminal, shop):
    # Unlike bash, dash does not mend the modes after a job.
    shell = terminal("dash", "-i", PS1="ready> ")
    shell.shows("ready>")
    shell.press(f"{TOOL} watch --view=hot-methods {shop}\n")
    for resume in ["fg\n", "bg; sleep 0.3; echo in the back''ground\n"]:
        shell.shows(SHOP_SHOWN)
        shell.press("\x1a")
        shell.shows("Stopped.*ready>")
        assert shell.state() == shell.first_state
        shell.press(resume)
    shell.shows("in the background")
    assert shell.state() == shell.first_state
    shell.press("fg\n")
    shell.shows(SHOP_SHOWN)
    shell.press("\t")
    shell.shows("Allocation by Site")
    shell.press("q")
    shell.until(lambda: shell.state() == shell.first_state, "the terminal")
    shell.press("exit\n")
    assert shell.exit_status() == 0


def test_any_size_of_terminal(watch, shop):
    screen = watch(shop, columns=1, rows=1)
    screen.shows(r"\A>\Z")
    for columns, rows, expected in [
        (8, 1, r"\AAT REST>\Z"),
        (12, 2, r"\AAT REST  al>\nq quit  Tab>\Z"),
        (3, 9, r"\AAT>\n.*\nq >\Z"),
        (60, 20, table_of("--width=60", "hot-methods", shop)),
        (150, 40, table_of("--width=150", "hot-methods", shop)),
    ]:
        screen.resize(columns, rows)
        screen.shows(expected)
    screen.press("q")
    assert screen.exit_status() == 0


def test_without_a_terminal_it_is_a_usage_error(watch, shop):
    result = jfrview("watch", shop)
    assert (result.returncode, result.stdout) == (2, "")
    assert "watch needs a terminal" in result.stderr
    screen = watch(shop, TERM="dumb")
    assert screen.exit_status() == 2 and "TERM is dumb" in screen.text()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--view=hot-method", "made.jfr"], 1, "Did you mean 'hot-methods'?"),
        (["missing.jfr"], 1, "cannot open missing.jfr"),
        (["made.jfr", "made.jfr"], 2, "one source at a time"),
    ],
)
def test_errors_come_before_the_screen_is_taken(words, status, message, watch, shop):
    screen = watch(*words)
    assert screen.exit_status() == status
    assert message in screen.text() and ENTER_FULL_SCREEN not in screen.output


def test_a_recording_on_stdin(watch, tmp_path):
    packed = saved(tmp_path, gzip.compress(recordings.shop()))
    with subprocess.Popen(["cat", packed], stdout=subprocess.PIPE) as cat:
        screen = watch("-", stdin=cat.stdout)
        screen.shows(SHOP_SHOWN)
    screen.press("\t")
    screen.shows("Allocation by Site")
    screen.press("q")
    assert (screen.exit_status(), screen.state()) == (0, screen.first_state)


def test_text_of_a_recording_stays_text(watch, tmp_path):
    path = saved(tmp_path, recordings.strings()).rename(tmp_path / "\x1b]0;title\x07.jfr")
    screen = watch("--view=Text", path.name, columns=140)
    screen.shows(re.escape(r"\u001B[2J\u0007\u202Ea b  c\u009B"))
    assert "grüße" in screen.text() and r"\u001B]0;title\u0007.jfr" in screen.text()
    assert not re.search("\x07|\x9b|\u202e|\x1b]", screen.output.decode())


def test_notes_are_shown(watch, tmp_path):
    screen = watch(saved(tmp_path, recordings.shop_with_a_hole()), rows=10)
    screen.shows(r"n shows all notes \(2\)")
    screen.press("n")
    screen.shows("^Note: There is no data for 10")
    screen.resize(100, 30)
    screen.press("n")
    screen.shows("1,202 .*^Note: There is no data for 10.*^Note: .*^q quit")


def test_keys_answer_while_a_view_is_computed(watch, tmp_path):
    chunk = recordings.sample(
        recordings.profile_chunk(RawChunk), 77, recordings.stack(recordings.MAIN)
    )
    chunk.event_type("test.Text", "Text", START, Field("kind"), Field("text", STRING))
    chunk.define(STRING, 1, "a" * 2000)
    for _ in range(1000):
        chunk.add("test.Text", startTime=SECOND, kind=1, text=Key(1))
    # A million matches that each take a long time: minutes in all.
    (tmp_path / "slow.sql").write_text(
        "VIEW slow SELECT COUNT(*) FROM test.Text a JOIN test.Text b ON a.kind = b.kind "
        f"WHERE a.text || b.text LIKE '%{'a_' * 20}b%';"
    )
    screen = watch("--views=slow.sql", "--view=slow", saved(tmp_path, chunk))
    screen.shows("Computing slow, all data")
    screen.press("-")
    screen.shows("Computing slow, last 1h")
    screen.press("\t")
    screen.shows(r"\A[^\n]* overview .*No findings")
    screen.press(LEFT)
    screen.shows("Computing slow")
    screen.press("q")
    assert (screen.exit_status(), screen.state()) == (0, screen.first_state)


@pytest.mark.jdks(21)
def test_a_jvm_that_runs_hangs_and_ends(launch, watch):
    jvm = launch()
    jvm.tell("tick 1 first")
    screen = watch("--view=Tick", jvm.pid)
    screen.shows(r"\ALIVE  last 1m .* Threads \d+.* first")
    jvm.tell("tick 1 second")
    screen.shows(r"\ALIVE .* first.* second")

    jvm.process.send_signal(signal.SIGSTOP)
    try:
        os.waitpid(jvm.pid, os.WUNTRACED)
        screen.shows(r"\ASTALE .*\(2s ago\).*the JVM is stopped.* first.* second")
    finally:
        jvm.process.send_signal(signal.SIGCONT)
    screen.shows(r"\ALIVE ")

    jvm.stop()
    assert not list(jvm.folder.glob("20*/*.jfr"))
    screen.shows(r"\AENDED .*The JVM has ended.* Threads \d+.* first.* second")
    screen.press("+")
    screen.shows(r"\AENDED  last 5m .* first.* second")


@pytest.mark.jdks(17)
def test_a_repository_that_stops_growing(launch, watch):
    jvm = launch("-XX:StartFlightRecording", agent=None)
    jvm.tell("tick 1 first", "rotate")
    screen = watch("--view=Tick", jvm.folder)
    jvm.tell("tick 1 second")
    screen.shows(r"\ALIVE .* first.* second")
    jvm.kill()
    screen.shows(r"\ASTALE .*s ago\).*No newer data has been read.* first.* second")


def await_refreshes(screen, count):
    """Each has a new end of the data, or else a new age."""
    titles = set()
    screen.until(lambda: titles.add(screen.screen.display[0]) or len(titles) > count, "refreshes")


@pytest.mark.jdks(8)
def test_a_jdk_that_must_close_chunks_does_so_seldom(launch, watch):
    jvm = launch(agent="rotate=1h")
    jvm.tell("tick 1 first")
    before = len(list(jvm.folder.glob("20*/*.jfr")))
    screen = watch("--view=Tick", jvm.pid)
    screen.shows(r"\ADELAYED .*\(4s ago\).*There is no newer data: .* first")
    assert len(list(jvm.folder.glob("20*/*.jfr"))) == before + 1


@pytest.mark.jdks(25)
def test_old_objects_are_not_asked_for_at_each_refresh(launch, watch):
    jvm = launch()
    jvm.tell("leak")
    screen = watch("--view=memory-leaks-by-class", jvm.pid)
    screen.shows(r"\ALIVE .*Memory Leak Candidates.*Alloc.*only every 1m")
    await_refreshes(screen, 4)
    emissions = "SELECT COUNT(DISTINCT startTime) FROM OldObjectSample"
    assert values("query", emissions, str(jvm.pid)) == [(1,)]
    assert len(list(jvm.folder.glob("20*/*.jfr"))) == 1
