"""The tool on a terminal, and with a pipe that closes."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import termios
import time

import pytest

from harness.jdks import environment
from harness.paths import TOOL
from support import recordings
from support.tools import saved


def on_terminal(words, columns=80, feed=None, **variables):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    with subprocess.Popen(
        [TOOL, *words],
        stdin=subprocess.PIPE,
        stdout=theirs,
        stderr=theirs,
        env=environment(**variables),
    ) as process:
        os.close(theirs)
        if feed:
            feed(process.stdin)
        process.stdin.close()
        text = b""
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 1 << 16):
                text += piece
    os.close(ours)
    return text.decode().replace("\r\n", "\n")


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path, recordings.shop())


@pytest.mark.parametrize(("command", "stem"), [("flame", "flame-cpu"), ("report", "report")])
def test_a_page_goes_to_a_new_file(command, stem, shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (f"{stem}.html", f"{stem}-2.html"):
        assert on_terminal([command, shop]) == f"Wrote {name}\n"
        assert (tmp_path / name).read_text().startswith("<!DOCTYPE")


@pytest.mark.parametrize(
    ("columns", "words", "width"), [(50, [], 50), (170, [], 170), (170, ["--width=60"], 60)]
)
def test_a_table_has_the_width_of_the_terminal(columns, words, width, shop):
    longest = max(map(len, on_terminal(["view", *words, "hot-methods", shop], columns).split("\n")))
    assert width - 1 <= longest <= width


def test_what_cannot_fit_is_still_shown(shop):
    assert "Event Thread" in on_terminal(["view", "JavaMonitorEnter", shop], columns=5)


def test_no_color():
    assert on_terminal(["summary", "absent"]).startswith("\x1b[1;31mjfrview:\x1b[0m cannot open")
    assert on_terminal(["summary", "absent"], NO_COLOR="1").startswith("jfrview: cannot open")


def test_progress_shows_after_a_second_on_a_terminal_only():
    def slowly(stream):
        for chunk in recordings.shop_chunks():
            time.sleep(0.7)
            stream.write(bytes(chunk))
            stream.flush()

    text = on_terminal(["summary", "-"], feed=slowly)
    assert text.startswith("\r\x1b[KReceiving")
    assert "\r\x1b[K\n Version: 2.1" in text
    with subprocess.Popen(
        [TOOL, "summary", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        slowly(process.stdin)
        assert process.communicate()[1] == b""


@pytest.mark.parametrize(
    "words", [["print"], ["print", "--json"], ["view", "ExecutionSample"]], ids=str
)
def test_a_closed_pipe_ends_it_quietly(words, shop):
    with subprocess.Popen(
        [TOOL, *words, shop], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
