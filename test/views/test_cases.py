"""Runs each case in cases/*.txt through the tool. docs/testing.md gives the format."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import recordings
from support.tools import jfrview, oracle


@dataclass
class Case:
    settings: dict
    sections: dict

    def command(self, folder):
        recording = folder / "case.jfr"
        recording.write_bytes(getattr(recordings, self.settings["recording"])())
        words = shlex.split(self.settings.get("view", "case"))
        if "sql" in self.sections:
            self.sections["views"] = "VIEW case TITLE ''\n" + self.sections["sql"]
        if "views" in self.sections:
            (folder / "case.sql").write_text(self.sections["views"])
            words = ["--views", folder / "case.sql", *words]
        return [*words, recording]


def read_cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for block in re.split(r"^=== ", path.read_text(), flags=re.M)[1:]:
            heading, *parts = re.split(r"^--- (\w+)\n", block, flags=re.M)
            name, *lines = heading.strip().split("\n")
            settings = dict(line.split(": ", 1) for line in lines)
            case = Case(settings, dict(zip(parts[::2], parts[1::2], strict=True)))
            yield pytest.param(case, id=f"{path.stem}: {name}")


def trimmed(text):
    return [line.rstrip() for line in text.strip("\n").split("\n")]


CASES = list(read_cases())


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path):
    result = jfrview("view", *case.command(tmp_path))
    hint = "'jfrview help view' says more.\n"
    stderr = result.stderr.replace(f"{tmp_path}/", "").replace(hint, "")
    assert trimmed(stderr) == trimmed(case.sections.get("stderr", ""))
    assert trimmed(result.stdout) == trimmed(case.sections.get("stdout", ""))
    assert result.returncode == int(case.settings.get("exit", 0))


@pytest.mark.parametrize(
    "case", [one for one in CASES if one.values[0].settings.get("jdk") == "same"]
)
def test_case_equals_the_jdk_to_the_byte(case, tmp_path):
    command = case.command(tmp_path)
    assert jfrview("view", *command).stdout == oracle(*command)
