"""The man page, and completion in real shells."""

import contextlib
import re

import pytest

from harness.jdks import run
from harness.paths import BUILD
from support.terminal import Terminal
from support.tools import command_helps


def test_the_man_page_has_all_that_the_help_has():
    result = run("man", "--warnings", "--local-file", BUILD / "jfrview.1", MANWIDTH="200")
    assert (result.returncode, result.stderr) == (0, "")
    page = " ".join(result.stdout.split())
    for text in command_helps().values():
        # Options, views and examples.
        entries = [" ".join(line.split()) for line in re.findall(r"^  (.*)$", text, re.M)]
        assert [entry for entry in entries if entry not in page] == []


# Each lists the choices at the first Tab, even if it can complete a part that they share.
SHELLS = {
    "bash": (
        ["bash", "--norc"],
        f"source {BUILD}/jfrview.bash; bind 'set show-all-if-ambiguous on'",
    ),
    "zsh": (
        ["zsh", "-f"],
        f"fpath=({BUILD} $fpath); autoload compinit; compinit -uD; unsetopt list_ambiguous",
    ),
}


@pytest.fixture(params=SHELLS)
def shell(request, tmp_path):
    (tmp_path / "my app.jfr").touch()
    (tmp_path / "my folder").mkdir()
    command, setup = SHELLS[request.param]
    with contextlib.closing(Terminal(*command, folder=tmp_path, HOME=str(tmp_path))) as terminal:
        terminal.press(f"{setup}; PS1='ready> '\n")
        terminal.shows("^ready>$")
        yield terminal


COMPLETIONS = {
    "tri": "triage",
    "help disa": "help disassemble",
    "view --cell-h": "view --cell-height",
    "view --format j": "view --format json",
    "view --format=m": "view --format=markdown",
    "view --from 14:02 --verbose gc-conf": "view --from 14:02 --verbose gc-configuration",
    "view --width=80 gc my\\ a": "view --width=80 gc my\\ app.jfr",
    "flame --format p": "flame --format pprof",
    "triage --fail-on w": "triage --fail-on warning",
    "watch --view hot-l": "watch --view hot-lines",
    "list m": "list my\\ folder/",
    "attach 1 stack": "attach 1 stackdepth=",
}


def test_completion(shell):
    for typed, completed in COMPLETIONS.items():
        shell.press(f"\x15jfrview {typed}\t")
        shell.shows(f"^ready> jfrview {re.escape(completed)}$")


@pytest.mark.jdks(25)
def test_pids_are_offered(shell, launch):
    jvms = [launch(agent=None), launch(agent=None)]
    shell.press("jfrview attach \t")
    for jvm in jvms:
        shell.shows(rf"\b{jvm.pid}\b")
