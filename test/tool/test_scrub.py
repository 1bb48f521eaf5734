"""jfrview scrub. What it removes must be gone from the bytes."""

import json
import re
import resource
import subprocess

import pytest

from harness.jdks import run
from harness.paths import TOOL
from support.chunks import START, STRING, Chunk, Field
from support.recordings import PUBLIC_NAMES, shop
from support.tools import (
    answer,
    jdk_tool,
    jfrview,
    largest_only_in_full,
    opens_in_every_jdk,
    output_of,
    public_recording,
    run_jfr,
    saved,
    values,
)


def spellings(text):
    """In each of the encodings that a string can have."""
    units = bytearray()
    for unit in memoryview(text.encode("utf-16-le")).cast("H"):
        while unit > 0x7F:
            units.append(unit & 0x7F | 0x80)
            unit >>= 7
        units.append(unit)
    latin = [text.encode("latin-1")] if max(text) <= "\xff" else []
    return [text.encode(), bytes(units), *latin]


def holds(path, text):
    return any(spelling in path.read_bytes() for spelling in spellings(text))


@pytest.fixture(scope="module")
def recording(jdk, tmp_path_factory):
    path = tmp_path_factory.mktemp("home-of-mallory") / "secrets.jfr"
    options = ["-Ddb.password=flag-hunter2", "-Duser.name=mallory", "-cp", jdk.classes("secrets")]
    result = run(jdk.tool("java"), *options, "Secrets", path, API_TOKEN="env-hunter2")
    assert result.returncode == 0, result.stderr
    return path


@pytest.fixture
def scrub(tmp_path):
    def scrubbed(source, *options):
        target = tmp_path / "clean.jfr"
        target.unlink(missing_ok=True)
        output_of("scrub", *options, source, target)
        return target

    return scrubbed


@pytest.fixture
def sample(tmp_path):
    return saved(tmp_path, shop())


CARD = "4111111111111111"
NOTES = [CARD, "café-geheim", "秘密-wide"]
PLANTED = {
    "--exclude-events=Login": [*NOTES, "carol", "AcmeMerger", "秘密-thread", "tenant-globex"],
    "--exclude-threads=tenant-*": ["tenant-globex", "AcmeMerger", "planned"],
    "--where=COALESCE(note, '') NOT LIKE 'card%'": [CARD],
    "--redact=Login.note": NOTES,
    "--redact=*.stackTrace,Login.eventThread": ["AcmeMerger", "tenant-globex"],
    "--redact=Thread.javaName": ["秘密-thread", "tenant-globex"],
    r"--redact-pattern=\d{16}|秘密|caf.-\w+|Acme\w+": [*NOTES, "秘密", "AcmeMerger"],
    r"--redact-pattern=java\.net\.Socket": ["java/net/Socket"],
    "--redact-secrets": ["flag-hunter2", "env-hunter2", "url-hunter2"],
    "--pseudonymize": [
        *"mallory carol dave vault.acme db.acme 10.9.8.7 ledger roll.csv".split(),
        *["秘密-thread", "tenant-globex", "Reference Handler"],
    ],
}


@pytest.mark.parametrize("option", PLANTED)
def test_a_planted_secret_is_gone_from_the_bytes(option, recording, scrub):
    assert [secret for secret in PLANTED[option] if not holds(recording, secret)] == []
    clean = scrub(recording, option)
    assert [secret for secret in PLANTED[option] if holds(clean, secret)] == []
    assert len(values("query", "SELECT bytesWritten FROM SocketWrite", clean)) == 3


@pytest.mark.jdks(8, 25)
def test_every_jdk_opens_the_result(recording, scrub):
    options = [
        option for option in PLANTED if "events" not in option and "stackTrace" not in option
    ]
    clean = scrub(
        recording, *options, "--redact=Login.account,Method.descriptor,*Throw.thrownClass"
    )
    for printed in opens_in_every_jdk(clean):
        assert 'note = "****"' in printed


@pytest.mark.jdks(21)
def test_stand_ins_keep_the_groups(recording, scrub):
    clean = scrub(recording, "--pseudonymize", "--redact=Login.account")
    logins = "SELECT userName, COUNT(*), COUNT(DISTINCT eventThread), MAX(account) "
    logins += "FROM Login GROUP BY 1 ORDER BY 2"
    (carol, *few), (mallory, *many) = values("query", logins, clean)
    assert (few, many, carol != mallory) == ([2, 2, None], [7, 1, None], True)
    [(host,)] = values("query", "SELECT DISTINCT host FROM SocketWrite", clean)
    [(path,)] = values("query", "SELECT DISTINCT path FROM FileWrite", clean)
    messages = "\n".join(
        text
        for (text,) in values(
            "query", "SELECT message FROM JavaErrorThrow WHERE message IS NOT NULL", clean
        )
    )
    assert re.search(rf"{mallory} cannot reach {host} or host-\d+ for {path}\n", messages)
    first = clean.read_bytes()
    assert scrub(recording, "--pseudonymize", "--redact=Login.account").read_bytes() == first


@pytest.mark.parametrize("name", largest_only_in_full(PUBLIC_NAMES))
def test_removing_nothing_changes_nothing(name, scrub, tmp_path):
    source = public_recording(name, tmp_path)
    # The JDK's text form fails on that file's frames without a method.
    form = ["--json"] if name == "jmc-metadata_new" else []

    def printed(path):
        files = [path]
        # The JDK reads that file's second chunk with the types and thread names of its first.
        if name == "jmc-wls-medrec-jdk9":
            (parts := tmp_path / path.stem).mkdir()
            output_of("disassemble", "--max-chunks=1", "--output", parts, path)
            files = sorted(parts.iterdir())
        results = [run_jfr("print", *form, "--stack-depth", "64", file) for file in files]
        return [(result.returncode, result.stdout) for result in results]

    before = printed(source)
    assert bool(before[-1][1]) == (name not in ("jmc-pid1", "jmc-hs_err_jdk-16"))
    same = printed(scrub(source)) == before
    assert same


def counts(path):
    return dict(values("query", 'SELECT eventType, COUNT(*) FROM "*" GROUP BY 1', path))


@pytest.mark.parametrize(
    "options",
    [
        "--include-events jdk.Socket*,Thread* --exclude-events ThreadDump",
        "--include-categories JVM,OS --exclude-categories GC --exclude-categories Flag",
        "--include-threads main,*Compiler*",
        "--exclude-threads main --include-events *Sample",
    ],
)
def test_the_flags_of_the_jdk(options, fresh_recording, scrub, tmp_path):
    source = fresh_recording("25-chunks")
    jdk_tool("scrub", *options.split(), source, tmp_path / "theirs.jfr")
    kept = counts(scrub(source, *options.split()))
    assert kept == counts(tmp_path / "theirs.jfr")
    assert 0 < sum(kept.values()) < sum(counts(source).values())


def test_it_counts_what_it_did(sample):
    result = jfrview("scrub", "--where=eventThread = 'cashier'", "--redact-pattern=Cart", sample)
    assert result.stdout.splitlines()[1:] == [
        str(sample.with_name("made-scrubbed.jfr")),
        "Removed events:",
        "jdk.ExecutionSample  1289/1289",
        "jdk.JavaMonitorEnter       2/4",
        "jdk.ObjectAllocationSample 4/4",
        "Changed values:",
        "java.lang.Class.name 2",
        "Events removed: 1295 of 1297. Values changed: 2.",
    ]


def test_a_window_gives_the_same_rates_as_before(sample, scrub):
    window = ["--from=12:00:13", "--to=12:00:25"]
    query = [
        "query",
        "SELECT COUNT(*), WINDOW_START(), WINDOW_LENGTH(), MIN(startTime) FROM ExecutionSample",
    ]
    clean = scrub(sample, *window)
    assert values(*query, clean) == values(*query, *window, sample)
    assert len(json.loads(jdk_tool("print", "--json", clean))["recording"]["events"]) == sum(
        counts(clean).values()
    )


@pytest.mark.parametrize(
    ("option", "note"),
    [
        ("--exclude-events=Sampel", "no event type 'Sampel'"),
        ("--redact-pattern=absent", "matches no text that was kept"),
        ("--include-threads=worker", "remove all events of jdk.ExecutionSample"),
    ],
)
def test_what_had_no_effect_has_a_note(option, note, sample):
    result = jfrview("scrub", option, sample)
    assert (result.returncode, note in result.stderr) == (0, True), result.stderr


@pytest.mark.parametrize(
    ("option", "error"),
    [
        ("--redact=weight", "takes TYPE.FIELD"),
        ("--redact=ObjectAllocationSample.wieght", "Did you mean 'weight'"),
        ("--redact=Sockets.host", "no type 'Sockets'"),
        ("--redact=*.startTime", "places the event in time"),
        ("--redact-pattern=(a", "missing )"),
        ("--where=wieght > 1", "no field 'wieght'"),
        ("--where=duration > 'long'", "--where, 1:"),
        ("--where=COUNT(*) > 1", "--where, 1:"),
        ("--where=TRUE LIMIT 1", "the end of the condition"),
    ],
)
def test_a_mistake_writes_nothing(option, error, sample):
    result = jfrview("scrub", option, sample)
    assert (result.returncode, error in result.stderr) == (2, True), result.stderr
    assert list(sample.parent.iterdir()) == [sample]


def test_a_failure_leaves_the_input_and_no_output(sample):
    before = sample.read_bytes()
    assert "already exists" in jfrview("scrub", sample, sample).stderr
    assert "window has no data" in jfrview("scrub", "--from=13:00", sample).stderr
    full = subprocess.run(
        [TOOL, "scrub", sample],
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) * 2 // 3,) * 2),
    )
    assert (full.returncode, full.stdout, "File too large" in full.stderr) == (1, "", True)
    assert (list(sample.parent.iterdir()), sample.read_bytes()) == ([sample], before)


def test_damage_is_left_out_with_a_note(tmp_path):
    result = jfrview("scrub", saved(tmp_path, shop()[:-9]))
    assert (result.returncode, "cut short" in result.stderr) == (0, True)
    assert answer("view", "hot-methods", tmp_path / "made-scrubbed.jfr")["notes"] == []


def test_two_jvms_keep_their_own_stacks_in_the_jdk(fresh_recording, tmp_path):
    sources, both = [fresh_recording(name) for name in ("25-g1", "25-zgc")], tmp_path / "both.jfr"
    output_of("scrub", "--include-events=ExecutionSample,ThreadStart", *sources, both)

    def frames(text):
        return sorted(re.findall(r"^ +\S+\(.*\) line: +\d+$", text, re.M))

    apart = [jdk_tool("print", "--events", "ExecutionSample,ThreadStart", one) for one in sources]
    assert frames(opens_in_every_jdk(both)[-1]) == frames("".join(apart)) != []
    query = "SELECT jvm, COUNT(*) FROM ExecutionSample GROUP BY jvm"
    assert values("query", query, both) == values("query", query, *sources)
    assert "repeated" not in jfrview("query", query, both).stderr


@pytest.mark.parametrize("field", ["StackFrame.method", "Method.type", "*.type"])
def test_what_the_jdk_needs_of_a_frame_cannot_be_redacted(field, sample):
    result = jfrview("scrub", "--redact", field, sample)
    assert result.returncode == 2
    assert "redact Class.name and Method.name" in result.stderr


def payment(**fields):
    chunk = Chunk()
    texts = [Field(name, STRING) for name in fields]
    annotation = "java.lang.annotation.Annotation"
    chunk.declare("jdk.jfr.Description", [Field("value", STRING)], superType=annotation)
    chunk.event_type("shop.Pay", "Pay", START, *texts, Description="For MEGABANK")
    chunk.add("shop.Pay", **fields)
    return chunk


def test_a_field_of_your_own_is_known_by_its_name(scrub, tmp_path):
    source = saved(tmp_path, payment(apiKey="hunter2", shop="corner"))
    clean = scrub(source, "--redact-secrets")
    assert values("query", "SELECT apiKey, shop FROM Pay", clean) == [("****", "corner")]


def test_names_in_prose(scrub, tmp_path):
    text = "db7.corp a->/srv/a -I/opt/b `/home/c` /my docs/d.pdf.tmp and/or"
    source = saved(tmp_path, payment(host="DB7.corp", path="/my docs/d.pdf", text=text))
    [(host, path, text)] = values(
        "query", "SELECT host, path, text FROM Pay", scrub(source, "--pseudonymize")
    )
    assert (host, path) == ("host-1", "/path-1")
    assert re.fullmatch(r"host-1 a->/path-\d -I/path-\d `/path-\d` \S*path-\d\S* and/or", text)


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--redact-pattern=MEGABANK", "matches in the declaration of shop.Pay"),
        ("--exclude-threads=tenat*", "No event has a thread named 'tenat*'"),
    ],
)
def test_an_option_that_leaves_its_target_has_a_note(option, words, tmp_path):
    assert words in jfrview("scrub", option, saved(tmp_path, payment(text="a"))).stderr


def test_the_name_of_the_file_cannot_say_that_it_is_packed(sample, tmp_path):
    assert "is not compressed" in jfrview("scrub", sample, tmp_path / "clean.jfr.gz").stderr
