"""The tool's words, exit statuses and streams, and what the two binaries depend on."""

import re
import subprocess

import pytest

from harness.jdks import run
from harness.paths import AGENT, ROOT, TOOL
from support import recordings
from support.tools import answer, command_helps, jfrview, view


@pytest.fixture
def shop(tmp_path):
    path = tmp_path / "any name"
    path.write_bytes(recordings.shop())
    return path


def test_options_go_anywhere_in_either_spelling(shop):
    expected = view("--width", "50", "hot-methods", shop)
    assert expected != view("hot-methods", shop)
    assert view("hot-methods", shop, "--width=50") == expected
    assert view("--width=50", "--", "HOT-Methods", shop) == expected


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "a command is missing"),
        (["veiw"], "unknown command 'veiw'. Did you mean 'view'?"),
        (["view", "hot-methods"], "view takes a view and a source"),
        (["view", "a", "b", "--width"], "--width needs a value"),
        (["view", "--widht", "9", "a", "b"], "unknown option 'widht'. Did you mean 'width'?"),
        (["view", "--cell-height", "-1", "a", "b"], "'cell-height' cannot be '-1'"),
        (["view", "--engine", "jdk", "a", "b"], "unknown option 'engine'"),
        (["print", "--json", "--xml", "a"], "only one of --json, --xml and --exact"),
        (["print", "--event", "X", "a"], "unknown option 'event'. Did you mean 'events'?"),
        (["metadata"], "a source, whose event types it shows"),
        (["attach", "java"], "'java' is not a pid"),
        (["attach", "1", "maxgae=1m"], "Did you mean 'maxage'?"),
        (["assemble", "a", "-"], "the last argument must be the file to write"),
        (["view", "--maxage=1s", "--maxage=2s", "a", "b"], "'maxage' is given twice"),
    ],
)
def test_usage_errors_exit_2(words, message):
    result = jfrview(*words)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_what_is_no_file_exits_1(tmp_path):
    for path, cause in ((tmp_path / "absent", "No such file"), (tmp_path, "is a directory")):
        result = jfrview("view", "types", path)
        assert result.returncode == 1
        assert str(path) in result.stderr
        assert cause in result.stderr


def test_help_and_version():
    assert jfrview("help").stdout == jfrview("--help").stdout
    assert len(command_helps()) == 20
    for command, text in command_helps().items():
        assert text == jfrview(command, "--help").stdout
        assert f"Examples:\n  jfrview {command}" in text
    assert re.search(r"--cell-height N.*hot-methods", jfrview("view", "-h").stdout, re.S)
    assert re.fullmatch(r"jfrview \d+\.\d+\.\d+\n", jfrview("--version").stdout)


def test_verbose_shows_names_query_and_time(shop):
    text = view("--verbose", "hot-methods", shop)
    assert re.search(r"^\(method\) +\(samples\) \(percent\)$", text, re.M)
    assert "FROM EXECUTION_SAMPLES()" in text
    assert "Execution: aggregation=" in text


def test_times_are_in_the_zone_of_tz(shop):
    assert "17:30:01" in jfrview("view", "JavaMonitorEnter", shop, TZ="Asia/Kolkata").stdout


def test_output_that_cannot_be_written_is_an_error(shop):
    with open("/dev/full", "w") as full:
        result = subprocess.run([TOOL, "view", "types", shop], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1
    assert b"No space left" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_view_file_saved_on_windows(encoding, shop, tmp_path):
    path = tmp_path / "views.sql"
    text = "-- Mine\r\nVIEW n TITLE 'Größe'\r\nSELECT COUNT(*) AS n FROM ExecutionSample\r\n"
    path.write_bytes(text.encode(encoding))
    result = jfrview("view", "--views", path, "n", shop)
    if encoding == "utf-16":
        assert "save it as UTF-8" in result.stderr
    else:
        assert result.stdout.split()[::3] == ["Größe", "1,289"]


def test_agent_exports_only_its_entry_points():
    symbols = run(
        "nm", "--dynamic", "--defined-only", "--format=just-symbols", AGENT
    ).stdout.split()
    assert sorted(symbols) == ["Agent_JfrviewIsLoaded", "Agent_OnAttach", "Agent_OnLoad"]


def test_the_agent_needs_only_glibc_and_the_tool_nothing():
    assert "NEEDED" not in run("readelf", "--dynamic", TOOL).stdout
    needed = re.findall(r"NEEDED.*\[(.*?)\.so", run("readelf", "--dynamic", AGENT).stdout)
    assert "libc" in needed
    glibc = {"libc", "libm", "libdl", "libpthread", "librt"}
    assert [name for name in needed if name not in glibc and not name.startswith("ld-linux")] == []


def test_stored_thread_samples_still_open():
    path = ROOT / "test/stored/samples-1.jfr"
    blockers = answer("view", "blockers", path)
    assert [(row["holder"], row["waiters"]) for row in blockers["rows"]] == [
        ("127.0.0.1:42501", 16),
        ("auditor", 6),
    ]
    assert not blockers["partial"]


def test_a_stored_view_file_still_loads(shop):
    views = f"--views={ROOT}/test/stored/views-1.sql"
    table = answer("view", views, "stored-table", shop)
    assert sum(row["count"] for row in table["rows"]) == 4
    assert [note["message"] for note in table["notes"]] == ["Always."]
    assert "count: 4" in view(views, "stored-form", shop)
    assert " peak " in view(views, "stored-steps", shop)
    assert answer("triage", views, shop)["rows"][0]["evidence"] == "4 waits, 100% of all."
