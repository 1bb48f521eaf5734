"""A program on a pseudo-terminal, and what a terminal would show of it."""

import contextlib
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time

import pyte

from harness.jdks import environment

ENTER_FULL_SCREEN, LEAVE_FULL_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"


def take_terminal():
    fcntl.ioctl(1, termios.TIOCSCTTY, 0)
    # A test run in the background inherits these as ignored.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    """The program leads a session of its own, with this as its controlling terminal."""

    def __init__(self, *command, columns=100, rows=30, stdin=None, folder=None, **variables):
        self.ours, self.theirs = pty.openpty()
        self.screen = pyte.Screen(columns, rows)
        self.screen.write_process_input = self.press
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(columns, rows)
        self.first_state = self.state()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=stdin or self.theirs,
            stdout=self.theirs,
            stderr=self.theirs,
            cwd=folder,
            env=environment(**{"TERM": "xterm", **variables}),
            start_new_session=True,
            preexec_fn=take_terminal,
        )

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.theirs)
        self.hang_up()

    def hang_up(self):
        if self.ours is not None:
            os.close(self.ours)
        self.ours = None

    def press(self, keys):
        os.write(self.ours, keys.encode())

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.ours, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read(self):
        """Takes in output until there is a pause."""
        with contextlib.suppress(OSError):
            while select.select([self.ours], [], [], 0.03)[0]:
                piece = os.read(self.ours, 1 << 16)
                self.output += piece
                self.stream.feed(piece)

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def until(self, condition, what):
        deadline = time.monotonic() + 30
        while True:
            self.read()
            if result := condition():
                return result
            assert time.monotonic() < deadline, f"waited in vain for {what}:\n{self.text()}"

    def shows(self, pattern):
        """Waits for a screen that matches, and gives the match."""
        return self.until(lambda: re.search(pattern, self.text(), re.S | re.M), pattern)

    def exit_status(self):
        self.until(lambda: self.process.poll() is not None, "the end")
        self.read()
        return self.process.returncode

    def state(self):
        return {
            "full screen": self.output.rfind(ENTER_FULL_SCREEN)
            > self.output.rfind(LEAVE_FULL_SCREEN),
            "line modes": termios.tcgetattr(self.theirs),
            "cursor hidden": self.screen.cursor.hidden,
            "wraps": pyte.modes.DECAWM in self.screen.mode,
            "pen": self.screen.cursor.attrs,
        }
