"""Options as people type them, and numbers as they expect to read them."""

import gzip
import subprocess

import pytest

from support import recordings
from support.chunks import DURATION, MS, STACK, START, STRING, Chunk, Field, stack
from support.tools import jfrview, output_of, saved, values


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path, recordings.shop())


@pytest.mark.parametrize(
    "command",
    [
        ["view", "hot-methods"],
        ["query", "SELECT COUNT(*) FROM ExecutionSample"],
        ["triage"],
        ["print"],
        ["summary"],
    ],
)
def test_options_as_jcmd_takes_them(command, shop):
    expected = output_of(*command, "--maxage", "15s", shop)
    assert output_of(*command, "maxage=15s", shop) == expected != output_of(*command, shop)
    assert output_of(*command, shop, 'maxage="15s"') == expected


def test_a_misspelt_option_is_not_taken_for_a_file(shop):
    result = jfrview("view", "hot-methods", "maxag=5m", shop)
    assert (result.returncode, "Did you mean 'maxage'" in result.stderr) == (2, True)
    assert "twice" in jfrview("view", "hot-methods", "maxage=5m", "--maxage=1m", shop).stderr


def test_a_file_with_such_a_name_is_still_a_file(shop, monkeypatch):
    monkeypatch.chdir(shop.parent)
    shop.rename("run=1.jfr")
    assert values("view", "hot-methods", "run=1.jfr")[0][1] == 1202


def test_paths_that_no_shell_has_expanded(shop, tmp_path):
    assert jfrview("flame", "--output=~/a.txt", shop, HOME=str(tmp_path)).returncode == 0
    assert (tmp_path / "a.txt").read_text()
    for path, cause in [
        ("~/a", "HOME is not set"),
        ("~bob/a", "only ~ alone"),
        ("$HOME/a", "not expanded"),
    ]:
        result = jfrview("flame", f"--output={path}", shop)
        assert (result.returncode, cause in result.stderr) == (2, True)


@pytest.mark.jdks(25)
def test_sizes_and_paths_of_the_agent(launch, tmp_path):
    options = "memory=256,maxsize=250,storesize=1Gi,keep=~/jfr"
    jvm = launch(agent=options, wrapper=["env", f"HOME={tmp_path}"])
    for size in (256, 250):
        assert f"is in bytes, and that is too small. For megabytes, write {size}m" in jvm.stderr()
    assert "storesize" not in jvm.stderr()
    assert "Error" not in jvm.ask("JFR.view hot-methods")
    jvm.stop()
    assert (len(list(tmp_path.glob("jfr/*.jfr"))), (jvm.folder / "~").exists()) == (1, False)


def test_zstd_with_its_longest_window(shop):
    packed = shop.with_suffix(".zst")
    command = ["zstd", "--long=31", "-c"]
    packed.write_bytes(
        subprocess.run(command, input=shop.read_bytes(), capture_output=True, check=True).stdout
    )
    assert output_of("view", "hot-methods", packed) == output_of("view", "hot-methods", shop)


def test_pprof_is_gzipped(shop, tmp_path):
    output_of("flame", "--output", path := tmp_path / "cpu.pb.gz", shop)
    assert b"com.shop.Parser.parse" in gzip.decompress(path.read_bytes())


def reads(*peers):
    chunk = Chunk()
    fields = [Field("host", STRING), Field("port", "int", "Remote Port")]
    chunk.event_type("jdk.SocketRead", None, START, DURATION, STACK, *fields)
    for method, host, port in peers:
        trace = stack(method)
        trace["frames"][0]["lineNumber"] = 1234
        chunk.add("jdk.SocketRead", duration=MS, stackTrace=trace, host=host, port=port)
    return chunk


def test_slow_io_has_the_port_unless_each_client_has_its_own(tmp_path):
    clients = [("a.Server.read", "proxy", 40_000 + number) for number in range(20)]
    servers = [("a.Dao.read", "db", port) for port in (5432, 45_432)]
    rows = values("view", "slow-io", saved(tmp_path, reads(*clients, *servers)))
    assert {row[0]: row[2] for row in rows} == {"proxy:*": 20, "db:5432": 1, "db:45432": 1}


def test_ports_and_lines_have_no_separators(tmp_path):
    path = saved(tmp_path, reads(*[("a.Dao.read", "db", 5432)] * 1200))
    sql = "SELECT port AS p, stackTrace.topFrame.lineNumber, COUNT(*) FROM SocketRead GROUP BY 1, 2"
    assert output_of("query", sql, path).split()[-3:] == ["5432", "1234", "1,200"]
    trace = stack("a.B.c")
    trace["frames"][0]["lineNumber"] = 1234
    path = saved(tmp_path, recordings.sample(recordings.profile_chunk(), 1, trace))
    assert " 1234 " in output_of("view", "hot-lines", path)


def test_a_tiny_fall_is_no_negative_zero(shop):
    sql = "SELECT -0.0001, SHARE(-1, 1000000), -0.05 FROM ExecutionSample LIMIT 1"
    assert output_of("query", sql, shop).split()[-3:] == ["0", "0.00%", "-0.05"]
