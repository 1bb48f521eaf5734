"""The corpus of secrets and look-alikes, through each way that text leaves a recording."""

import html
import json
import random
import re
import string
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.chunks import SECOND, START, STRING, Chunk, Field
from support.tools import output_of, saved, values

SECRET = re.compile("«(.*?)»", re.S)
VARIABLE = "jdk.InitialEnvironmentVariable"
ALL = "SELECT key, value FROM InitialEnvironmentVariable"


@dataclass
class Case:
    name: str
    text: str
    masked: str
    generated: list[str]


def case_of(number, line):
    chance, generated = random.Random(number), []

    def generate(match):
        letters = string.ascii_uppercase if match[2] else string.ascii_letters
        count = int(match[1])
        word = "".join(chance.choice(string.digits if i == 2 else letters) for i in range(count))
        generated.extend([word] if word else [])
        return word

    name, _, value = line.replace("⏎", "\n").replace("«»", "«{7}»").rpartition(" ⇒ ")
    value = re.sub(r"\{(\d+)(\^?)\}", generate, value)
    return Case(
        name or f"N{number}", SECRET.sub(r"\1", value), SECRET.sub("****", value), generated
    )


LINES = Path(__file__).with_name("secrets.txt").read_text(encoding="utf-8").splitlines()
CASES = [case_of(*pair) for pair in enumerate(LINES, 1) if pair[1] and pair[1][0] != "#"]
MASKED = [(case.name, case.masked) for case in CASES]


def variables(folder, pairs):
    chunk = Chunk()
    chunk.event_type(VARIABLE, None, START, Field("key", STRING), Field("value", STRING))
    for key, value in pairs:
        chunk.add(VARIABLE, startTime=SECOND, key=key, value=value)
    return saved(folder, chunk)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return variables(tmp_path_factory.mktemp("corpus"), [(one.name, one.text) for one in CASES])


def leaks(output):
    return [case.text for case in CASES if any(word in output for word in case.generated)]


def differences(pairs):
    return [(got, wanted) for got, wanted in zip(pairs, MASKED, strict=True) if got != wanted]


def test_a_query(corpus):
    assert differences(values("query", ALL, corpus)) == []
    assert values("query", "--secrets=show", ALL, corpus) == [(one.name, one.text) for one in CASES]


@pytest.mark.parametrize(
    "words",
    [["view", "--width=2000", "--limit=2000", "InitialEnvironmentVariable"], ["print"]],
    ids=["view", "print"],
)
def test_text(words, corpus):
    shown, masked = (output_of(*words, f"--secrets={how}", corpus) for how in ("show", "mask"))
    assert leaks(shown) == [case.text for case in CASES if case.generated]
    assert leaks(masked) == []
    assert [text for _, text in MASKED if text.isprintable() and text not in masked] == []


def test_print_as_json(corpus):
    events = json.loads(output_of("print", "--json", corpus))["recording"]["events"]
    assert differences([(one["values"]["key"], one["values"]["value"]) for one in events]) == []


def test_print_as_xml(corpus):
    events = ElementTree.fromstring(output_of("print", "--xml", corpus))[0]
    assert differences([(event[1].text, event[2].text) for event in events]) == []


def test_a_report(corpus, tmp_path):
    # A table of the report has 10 rows.
    (views := tmp_path / "own.sql").write_text(
        "".join(
            f"VIEW part-{at} TITLE 'Part' {ALL} WHERE key IN ({names});\n"
            for at in range(0, len(CASES), 5)
            for names in [", ".join(f"'{case.name}'" for case in CASES[at : at + 5])]
        )
    )
    shown, masked = (
        html.unescape(page.replace("<wbr>", ""))
        for how in ("show", "mask")
        for page in [output_of("report", "--views", views, f"--secrets={how}", corpus)]
    )
    assert leaks(shown) == [case.text for case in CASES if case.generated]
    assert leaks(masked) == []
    assert [text for _, text in MASKED if text.isprintable() and text not in masked] == []


def test_a_scrub(corpus, tmp_path):
    output_of("scrub", "--redact-secrets", corpus, clean := tmp_path / "clean.jfr")
    assert differences(values("query", "--secrets=show", ALL, clean)) == []
    assert leaks(corpus.read_text("latin-1")) != []
    assert leaks(clean.read_text("latin-1")) == []


def test_fields_of_your_own(tmp_path):
    fields = {"password": "same", "note": "same", "orderKey": "o1", "tokenType": "jwt", "pwd": ""}
    chunk = Chunk()
    chunk.event_type("shop.Pay", None, START, *(Field(name, STRING) for name in fields))
    chunk.add("shop.Pay", **fields)
    path, sql = saved(tmp_path, chunk), f"SELECT {', '.join(fields)} FROM Pay"
    masked = ("****", "same", "o1", "jwt", "")
    assert values("query", sql, path) == [masked]
    assert values("query", f"{sql} WHERE password = 'same'", path) == []
    assert values("query", "--secrets=show", sql, path) == [tuple(fields.values())]
    assert tuple(re.findall('= "(.*)"', output_of("print", path))) == masked
    output_of("scrub", "--redact-secrets", path, clean := tmp_path / "clean.jfr")
    assert values("query", "--secrets=show", sql, clean) == [("****", "same", "****", "****", "")]


def test_any_start_of_a_text_is_safe_to_read(tmp_path):
    starts = [case.text[:end] for case in CASES for end in range(1, len(case.text))]
    path = variables(tmp_path, [("N", text) for text in starts])
    masked = values("query", "SELECT value FROM InitialEnvironmentVariable", path)
    for text, (shown,) in zip(starts, masked, strict=True):
        assert re.fullmatch(".+".join(map(re.escape, shown.split("****"))), text, re.S)


@pytest.mark.parametrize(
    "piece",
    [
        *["a", " ", "=", ":", "<", ">", "%25", "\\", "1", "-", "://", "a://b:c/", "oracle:thin:"],
        *["sk-", "eyJ-", "Basic a", "BEGIN ", "mysql ", "mysql -p ", "-u ", "-ua", "--key, -"],
        *["<token>", "value=", "token ", "token:", "token= a", ";pwd=;", "key", "auth: true\n"],
    ],
)
def test_a_text_that_repeats_itself_ends(piece, tmp_path):
    # At this size a quadratic search would outlast the limit on any command, by hours.
    text = f"token :// sk- -p {piece * (4_000_000 // len(piece))}\npassword=hunter2"
    sql = "SELECT COUNT(*) FROM InitialEnvironmentVariable WHERE value NOT LIKE '%hunter2'"
    assert values("query", sql, variables(tmp_path, [("N", text)])) == [(1,)]
