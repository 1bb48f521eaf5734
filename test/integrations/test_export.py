"""export, read back by DuckDB, pyarrow and Spark. Those tests are for the full run."""

import ctypes
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from harness.jdks import environment, run
from harness.paths import CACHE, ROOT, TOOL
from support.chunks import (
    DURATION,
    NOON,
    SECOND,
    STACK,
    START,
    STRING,
    THREAD,
    Chunk,
    Field,
    annotated,
    stack,
    thread,
)
from support.recordings import profile_chunk, sample, shop
from support.tools import (
    answer,
    failure_of,
    jfrview,
    output_of,
    public_recording,
    require_jdk,
    saved,
    skip,
    values,
)
from support.users import in_own_mounts

READERS = CACHE / "readers-1/bin"
HOT = """SELECT method, COUNT(*) FROM 'tables/jdk.ExecutionSample/*/*.parquet'
         JOIN 'tables/stacks/*.parquet' USING (stackId) GROUP BY 1"""


def export(folder, *words):
    return output_of("export", "--output", folder / "tables", *words)


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.parquet")}


def read(folder, *queries):
    """pyarrow's counts, and then DuckDB's rows for each query."""
    if not READERS.exists():
        skip("DuckDB and pyarrow are not installed; scripts/test --full gets them")
    result = subprocess.run(
        [READERS / "python", Path(__file__).parent / "read_tables.py"],
        input=json.dumps(queries),
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    reply = json.loads(result.stdout)
    return reply["counts"], *reply["answers"]


def hot_methods(*sources):
    sql = """SELECT stackTrace.topFrame, COUNT(*) FROM ExecutionSample
             WHERE stackTrace IS NOT NULL GROUP BY 1"""
    counts = {}
    for method, count in values("query", "--limit=0", sql, *sources):
        name = re.sub(r"(\$\$Lambda|LambdaForm\$[A-Z]*).*(\.\w+\()", r"\1\2", method)
        counts[name] = counts.get(name, 0) + count
    return counts


def xxh64(data):
    function = ctypes.CDLL("libxxhash.so.0").XXH64
    function.restype = ctypes.c_int64
    return function(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(0))


def event_counts(source):
    return dict(values("query", 'SELECT eventType, COUNT(*) FROM "*" GROUP BY 1', source))


def test_a_second_export_changes_nothing(tmp_path):
    source = saved(tmp_path, shop())
    total = sum(event_counts(source).values())
    assert f"Wrote {total} events" in export(tmp_path, source)
    first = files_in(tmp_path)
    assert any(re.match(r"tables/jdk.ExecutionSample/date=2023-11-15/", name) for name in first)
    assert "and 0 new stacks" in export(tmp_path, shutil.copy(source, tmp_path / "copy.jfr"))
    assert files_in(tmp_path) == first


def growing(count):
    chunk = profile_chunk()
    sample(chunk, count, stack("a.B.c"))
    return chunk


def test_a_longer_copy_of_a_chunk_wins_in_either_order(tmp_path):
    export(tmp_path, saved(tmp_path, growing(5)))
    short = files_in(tmp_path)
    assert "Wrote 9 events" in export(tmp_path, saved(tmp_path, growing(9)))
    long = files_in(tmp_path)
    assert long.keys() == short.keys() and long != short
    result = jfrview("export", f"--output={tmp_path}/tables", saved(tmp_path, growing(5)))
    assert "were kept" in result.stderr and files_in(tmp_path) == long


@pytest.mark.parametrize("order", [1, -1], ids=["whole-first", "cut-first"])
def test_a_cut_copy_doubles_no_row(order, tmp_path):
    whole, cut = (
        saved(tmp_path, sample(growing(5), 3, stack("a.B.d"), 8 * SECOND)),
        tmp_path / "cut",
    )
    output_of("scrub", "--from=12:00:05", whole, cut)
    first, second = [whole, cut][::order]
    export(tmp_path, first)
    before = files_in(tmp_path)
    result = jfrview("export", f"--output={tmp_path}/tables", second)
    assert result.returncode == 1 and "would be doubled" in result.stderr
    assert files_in(tmp_path) == before


def test_a_later_export_keeps_the_host_and_service(fresh_recording, tmp_path):
    source = fresh_recording("25-g1")
    labels = ["--service=billing", "--host=web-1"]
    export(tmp_path, "--events=GC*", *labels, source)
    first = files_in(tmp_path)
    result = jfrview("export", f"--output={tmp_path}/tables", "--events=GC*", source)
    assert (result.returncode, files_in(tmp_path)) == (0, first)
    export(tmp_path, "--events=GC*", "--service=shop", source)
    assert files_in(tmp_path).keys() == first.keys() and files_in(tmp_path) != first


def test_damage_is_a_failure_and_the_rest_is_exported(tmp_path):
    result = jfrview(
        "export", f"--output={tmp_path}/tables", saved(tmp_path, growing(5), b"damage")
    )
    assert result.returncode == 1 and "Wrote 5 events" in result.stdout + result.stderr


def test_stacks_are_stored_once_after_a_kill_and_with_several_writers(tmp_path):
    source = saved(tmp_path, growing(1))
    export(tmp_path, source)
    index = tmp_path / "tables/stacks/_ids"
    # As if it had been killed in the middle of adding the id.
    ids = index.read_bytes()
    index.with_name("_pending").write_bytes(ids)
    index.write_bytes(ids[:3])
    assert "and 0 new stacks" in export(tmp_path, source) and index.read_bytes() == ids

    writers = []
    for number in range(8):
        chunk = profile_chunk(start=NOON + number * SECOND)
        for line in range(number, 200 + number):
            sample(chunk, 1, stack(f"a.B.m{line}"))
        (tmp_path / f"{number}.jfr").write_bytes(bytes(chunk))
    for number in range(8):
        command = [TOOL, "export", "--output=tables", f"{number}.jfr"]
        writers.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
    counts = [re.search(r"(\d+) new stacks", one.communicate(timeout=60)[0])[1] for one in writers]
    assert sum(map(int, counts)) == 207

    index.unlink()
    assert "is lost" in failure_of("export", f"--output={tmp_path}/tables", source)


def test_a_type_cannot_name_a_path(tmp_path):
    chunk = Chunk()
    for name in ("../../up", "stacks", "_hidden", "a=b", "x" * 300):
        chunk.event_type(name, None, START)
        chunk.add(name, startTime=0)
    export(tmp_path, saved(tmp_path, chunk))
    folders = sorted(Path(name).parts[1][:20] for name in files_in(tmp_path))
    assert folders == ["%2E.%2F..%2Fup", "%5Fhidden", "%73tacks", "a%3Db", "x" * 20]


def test_failures(tmp_path):
    source, tables = saved(tmp_path, shop()), f"--output={tmp_path}/tables"
    assert jfrview("export", source).returncode == 2
    assert "cannot make the directory" in failure_of("export", f"--output={source}", source)
    (tmp_path / "bad.jfr").write_text("hello")
    assert "bad.jfr" in failure_of("export", tables, tmp_path / "bad.jfr")
    assert not (tmp_path / "tables").exists()
    some = jfrview("export", tables, tmp_path / "bad.jfr", source)
    assert some.returncode == 1 and "1 of 2 sources" in some.stderr and files_in(tmp_path)
    assert "Nothing" in jfrview("export", tables, "--events=Nothing", source).stderr
    small = in_own_mounts(f"mount -t tmpfs -o size=16k tmpfs {tmp_path}/tables")
    full = run(*small, TOOL, "export", tables, source)
    assert full.returncode == 1 and "nearly full" in full.stderr


@pytest.mark.full
@pytest.mark.parametrize(
    "name",
    ["8-parallel", "25-chunks", "grafana-dd-trace-java", "jfrs-profiler-multichunk", "jmc-jdk21"],
)
def test_counts_and_sums_equal_the_views(name, fresh_recording, tmp_path):
    source = fresh_recording(name) if name[0].isdigit() else public_recording(name, tmp_path)
    export(tmp_path, source)
    expected = event_counts(source)
    sums = {
        one: f"SELECT SUM({field}) FROM {{}}"
        for one, field in [
            ("jdk.GarbageCollection", "sumOfPauses"),
            ("jdk.SocketRead", "bytesRead"),
            ("jdk.ObjectAllocationInNewTLAB", "tlabSize"),
            ("jdk.ThreadPark", "duration"),
            ("jdk.CPUInformation", "hwThreads"),
        ]
        if one in expected
    }
    theirs = [sql.format(f"'tables/{one}/*/*.parquet'") for one, sql in sums.items()]
    once = "SELECT COUNT(*) = COUNT(DISTINCT stackId) FROM 'tables/stacks/*.parquet'"
    counts, is_once, *totals = read(tmp_path, once, *theirs)
    assert counts.pop("stacks") > 0 and counts == expected and is_once == [[True]]
    assert sums and [total[0][0] for total in totals] == [
        values("query", sql.format(one), source)[0][0] for one, sql in sums.items()
    ]
    if "jdk.ExecutionSample" in expected:
        assert dict(read(tmp_path, HOT)[1]) == hot_methods(source)


@pytest.mark.full
def test_types_names_dates_and_secrets(tmp_path):
    chunk = Chunk(start=NOON + 12 * 3600 * SECOND - SECOND)
    fields = [
        *(Field(name, STRING) for name in ("host", "Date", "password", "url")),
        Field("flag", "boolean"),
        Field("ratio", "float"),
        Field("numbers", "int", array=True),
        annotated("big", Unsigned=True),
    ]
    chunk.event_type("shop.Order", None, START, DURATION, THREAD, STACK, *fields)
    texts = {"host": "db ü", "Date": "", "password": "hunter2", "url": "jdbc://a?password=hunter2"}
    numbers = {"flag": True, "ratio": 0.5, "numbers": [1, -2], "big": 2**64 - 1}
    trace = stack("a.B$$Lambda$7.0x0000f.run", "a.B.main")
    chunk.add(
        "shop.Order",
        startTime=1999,
        duration=7,
        eventThread=thread("t", 3),
        stackTrace=trace,
        **texts,
        **numbers,
    )
    chunk.add("shop.Order", startTime=0, duration=2 * SECOND)
    export(tmp_path, "--service=shop", "--host=web-1", saved(tmp_path, chunk))
    _, rows, stacks = read(
        tmp_path,
        """SELECT date, service, host, jvm, epoch_us(startTime), duration, eventThread,
                  eventThread_javaThreadId, stackId, event_host, event_Date, password, url, flag,
                  ratio, numbers, big
           FROM 'tables/shop.Order/*/*.parquet' ORDER BY date""",
        "FROM 'tables/stacks/*.parquet'",
    )
    start = chunk.start // 1000
    frames = ["a.B$$Lambda.run()", "a.B.main()"]
    # As the manual defines it. Stored tables depend on that.
    known = xxh64(struct.pack("<4q", xxh64(frames[0].encode()), 10, xxh64(frames[1].encode()), 11))
    assert rows == [
        ["2023-11-15", "shop", "web-1", None, start + 1, 7, "t", 3, known, "db ü", "", "****"]
        + ["jdbc://a?password=****", True, 0.5, [1, -2], 2**64 - 1],
        ["2023-11-16", "shop", "web-1", None, start, 2 * SECOND, *[None] * 7, False, 0, [], 0],
    ]
    assert stacks == [[known, frames[0], frames, [10, 11], False]]


@pytest.mark.full
def test_a_running_jvm_is_exported_again_and_again(launch, tmp_path):
    jvms = [launch(agent="service=shop") for _ in range(2)]
    for _ in range(3):
        for jvm in jvms:
            jvm.tell("alpha", "tick 5 hello", "rotate", "tick 1 open")
            jvm.await_cpu(0.5)
            export(tmp_path, str(jvm.pid))
    for jvm in jvms:
        jvm.stop()
    store = [jvm.folder / f"jfrview-{os.geteuid()}" for jvm in jvms]
    export(tmp_path, f"--host={os.uname().nodename}", *store)
    manual = re.search(r"```duckdb\n(.*?)```", (ROOT / "docs/parquet.md").read_text(), re.S)[1]
    counts, ticks, shared, hot = read(
        tmp_path,
        "SELECT service, host, COUNT(*) FROM 'tables/test.Tick/*/*.parquet' GROUP BY jvm, 1, 2",
        """SELECT MAX(n) FROM (SELECT COUNT(DISTINCT jvm) AS n
           FROM 'tables/jdk.ExecutionSample/*/*.parquet'
           WHERE stackId IS NOT NULL GROUP BY stackId)""",
        manual,
    )
    assert ticks == [["shop", os.uname().nodename, 18]] * 2
    assert shared == [[2]] and "Puppet" in hot[0][1]
    sql = "SELECT COUNT(*) AS n FROM ThreadSample"
    assert counts["jfrview.ThreadSample"] == sum(
        answer("query", sql, one)["rows"][0]["n"] for one in store
    )


@pytest.mark.full
@pytest.mark.alone
def test_the_spark_job(tmp_path):
    if not READERS.exists():
        skip("Spark is not installed; scripts/test --full gets it")
    for number in range(12):
        chunk = profile_chunk(start=NOON + number * 60 * SECOND)
        sample(chunk, 60, stack("a.Cart.total", "a.Main.main"))
        sample(chunk, 20, stack("a.Json.write", "a.Main.main"))
        sample(chunk, 80 if number % 4 == 2 else 0, stack("a.Regex.match", "a.Main.main"))
        (tmp_path / f"recordings/web-{number % 4}").mkdir(parents=True, exist_ok=True)
        (tmp_path / f"recordings/web-{number % 4}/{number}.jfr").write_bytes(bytes(chunk))
    settings = {
        "ui.enabled": "false",
        "driver.host": "127.0.0.1",
        "sql.shuffle.partitions": 2,
        "scheduler.minRegisteredResourcesRatio": 1,
        "cores.max": 2,
    }
    command = ["timeout", "400", READERS / "spark-submit", "--master=local-cluster[2,1,1024]"]
    command += [f"--conf=spark.{key}={value}" for key, value in settings.items()]
    command += [
        f"--files={TOOL}",
        ROOT / "examples/spark/fleet_hot_methods.py",
        "recordings",
        "tables",
    ]
    variables = environment(
        PATH=f"{READERS}:{os.environ['PATH']}",
        JAVA_HOME=str(require_jdk(21).home),
        SPARK_LOCAL_IP="127.0.0.1",
    )
    result = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    assert "Exported 12 of 12 recordings on 2 executors." in result.stdout
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in result.stdout.splitlines()]
    rows = [row for row in rows if row]
    assert rows[1:4] == [
        ["a.Cart.total()", "720", "60.0", "4"],
        ["a.Json.write()", "240", "20.0", "4"],
        ["a.Regex.match()", "240", "20.0", "1"],
    ]
    assert rows[5][1:] == ["web-2", "480", "50.0", "a.Regex.match()", "50.0", "0.0"]
