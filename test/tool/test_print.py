"""print, summary and metadata against JDK 25's, to the byte, and where they differ on purpose."""

import json
import re
from xml.etree import ElementTree

import pytest

from harness.jdks import run
from harness.paths import WORKLOADS
from support import fresh, recordings
from support.chunks import SECOND, START, STRING, Chunk, Field
from support.raw_chunks import Key, RawChunk
from support.tools import (
    jdk_tool,
    jfrview,
    largest_only_in_full,
    output_of,
    public_recording,
    require_jdk,
    saved,
)

EVERYTHING = [
    ["print"],
    ["print", "--exact", "--stack-depth", "2"],
    ["print", "--json"],
    ["print", "--xml", "--stack-depth", "1"],
    ["summary"],
    ["metadata"],
]


def assert_as_the_jdk(words, path):
    ours = output_of(*words, *(["--secrets", "show"] if words[0] == "print" else []), path)
    theirs = jdk_tool(*words, path)
    # Not left to assert, whose own comparison of megabytes takes minutes.
    if ours != theirs:
        pairs = zip([*ours.split("\n"), None], [*theirs.split("\n"), None], strict=False)
        pytest.fail(f"{words}: ours, theirs: {next(pair for pair in pairs if pair[0] != pair[1])}")
    return ours


@pytest.mark.parametrize("name", ["8-parallel", "25-chunks"])
def test_fresh_recordings(name, fresh_recording):
    path = fresh_recording(name)
    for words in EVERYTHING:
        assert len(assert_as_the_jdk(words, path)) > 5000


def test_contexts_edge_values_paths_to_roots_and_filters(tmp_path):
    path, jdk = tmp_path / "requests.jfr", require_jdk(25)
    fresh.check(run(jdk.tool("javac"), "-d", tmp_path, WORKLOADS / "modern/Requests.java"))
    recording = f"-XX:StartFlightRecording=filename={path},path-to-gc-roots=true,settings=profile"
    options = [recording, "-Duser.timezone=America/St_Johns", f"-Djava.io.tmpdir={tmp_path}"]
    fresh.check(run(jdk.tool("java"), *options, "-cp", tmp_path, "Requests"))
    text, _, as_json, *_ = [assert_as_the_jdk(words, path) for words in EVERYTHING]
    assert 'Context: Request.trace = "inner 3"' in text
    assert re.search(r"item : java.util.LinkedList\$Node", text)
    assert "-03:30" in as_json
    for words in (
        ["print", "--events", "Numbers, jdk.GC*", "--categories", "WS,Heap", "--stack-depth", "0"],
        ["metadata", "--ids", "--categories", "Web*"],
    ):
        assert "Numbers" in assert_as_the_jdk(words, path)


@pytest.mark.parametrize("name", largest_only_in_full(recordings.PRINTED_ALIKE))
def test_every_value_of_public_recordings(name, tmp_path):
    path = public_recording(name, tmp_path)
    assert json.loads(assert_as_the_jdk(["print", "--json", "--stack-depth", "1"], path))


def message_chunk(*texts):
    chunk = Chunk()
    chunk.event_type("test.Property", None, START, Field("key", STRING), Field("value", STRING))
    for second, (key, value) in enumerate(texts):
        chunk.add("test.Property", startTime=second * SECOND, key=key, value=value)
    return chunk


@pytest.mark.parametrize("syntax", [[], ["--json"], ["--xml"]], ids=str)
def test_secrets_are_masked_unless_asked_for(syntax, tmp_path):
    texts = [("db.password", "x1"), ("url", "jdbc:h://u:x2@host"), ("args", "-Dsecret=x3 -Da=b")]
    path = saved(tmp_path, message_chunk(*texts))
    assert re.findall(r"x\d|\*{4}", output_of("print", *syntax, path)) == ["****"] * 3
    shown = output_of("print", *syntax, "--secrets", "show", path)
    assert re.findall(r"x\d|\*{4}", shown) == ["x1", "x2", "x3"]


def test_text_stays_text(tmp_path):
    value = "\x1b[2J\0\r\u202e <b>\U0001f600\n\tend"
    path = saved(tmp_path, message_chunk(("k", value)))
    assert not set(output_of("print", path)) & set("\x1b\0\r\u202e")
    (event,) = json.loads(output_of("print", "--json", path))["recording"]["events"]
    assert event["values"]["value"] == value
    element = ElementTree.fromstring(output_of("print", "--xml", path)).find(".//*[@name='value']")
    assert element.text == "\\u001B[2J\\u0000\r\u202e <b>\U0001f600\n\tend"


def test_the_window_and_unknown_names(tmp_path):
    path = saved(tmp_path, message_chunk(*[("k", str(i)) for i in range(10)]))
    assert re.findall(r'value = "(\d)', output_of("print", "--maxage", "2s", path)) == ["8", "9"]
    assert re.search(
        r"Duration: 2 s.*Property +2 ", output_of("summary", "--maxage=2s", path), re.S
    )
    result = jfrview("print", "--events", "Propety", path)
    assert (result.returncode, result.stdout) == (0, "")
    assert "no event type 'Propety'. Did you mean 'Property'?" in result.stderr


@pytest.mark.parametrize("syntax", [[], ["--json"], ["--xml"]], ids=str)
def test_cycles_end_and_huge_trees_are_refused(syntax, tmp_path):
    chunk = RawChunk()
    chunk.declare("test.Node", [Field(name, "test.Node", pooled=True) for name in "ab"])
    chunk.event_type("test.Tree", None, START, Field("root", "test.Node", pooled=True))
    chunk.define("test.Node", 100, {"a": Key(100)})
    for key in range(1, 60):
        chunk.define("test.Node", key, {"a": Key(key - 1), "b": Key(key - 1)})
    for second, key in enumerate([100, 59]):
        chunk.add("test.Tree", startTime=second * SECOND, root=Key(key))
    result = jfrview("print", *syntax, saved(tmp_path, chunk))
    assert (result.returncode, result.stdout.count("test.Tree")) == (0, 1)
    assert "too large or too deeply nested" in result.stderr
