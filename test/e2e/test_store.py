"""What outlives a JVM: its last minutes, its kept file and its repository."""

import json
import os
import re
import signal
import stat
import time
from pathlib import Path

import pytest

from harness.jvm import wait_until
from support.tools import answer, jdk_tool, output_of, values
from support.users import NOBODY, in_own_mounts, require_root


def stored(base):
    views = json.loads(output_of("list", "--format=json", base))["views"]
    (rows,) = [one["rows"] for one in views if one["view"] == "stored"]
    return [row for row in rows if row["path"].startswith(str(base))]


def texts(source):
    return [text for (text,) in values("query", "SELECT text FROM Tick ORDER BY startTime", source)]


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.name != "stderr.txt")


def end(jvm, text, how):
    """`how` is an exit status, or a signal."""
    jvm.tell(f"tick 1 {text}")
    if how == signal.SIGKILL:
        jvm.tell("rotate")
        jvm.kill()
    elif how == signal.SIGTERM:
        jvm.stop()
    else:
        jvm.send(f"exit {how}")
        assert jvm.process.wait(30) == how
    return jvm


def test_the_last_minutes_outlive_a_liveness_probe(launch):
    jvm = launch()
    jvm.tell("tick 1 first", "rotate")
    end(jvm, "last", signal.SIGTERM)
    (row,) = stored(jvm.folder)
    path = Path(row["path"])
    assert (row["service"], row["ending"], jvm.stderr()) == ("Puppet", "terminated", "")
    assert [stat.S_IMODE(one.stat().st_mode) for one in (path, *path.parents[:2])] == [
        0o600,
        0o700,
        0o700,
    ]
    assert list(jvm.folder.glob("20*")) == []
    for source in (jvm.folder, *path.parents[:2], path):
        assert texts(source) == ["first", "last"]
    assert not answer("triage", jvm.folder)["partial"]
    assert jdk_tool("print", "--events", "jdk.Shutdown", path).count("reason") == 1


def test_and_an_error_that_ends_main(launch):
    jvm = launch("-Xmx32m", program=["Faults", "die"])
    jvm.send("go")
    assert jvm.process.wait(60) == 1
    assert [row["ending"] for row in stored(jvm.folder)] == ["failed"]
    rows = answer("triage", jvm.folder)["rows"]
    rules = {rule for row in rows for rule in [row["rule"], *(row["symptoms"] or [])]}
    assert rules & {"out-of-memory", "heap-full", "full-gc"}


def test_a_brief_jvm_that_ends_well_leaves_nothing(launch):
    assert files_in(end(launch(), "a", 0).folder) == []


@pytest.mark.jdks(17)
def test_one_that_has_run_a_minute_is_stored_however_it_ends(launch):
    jvm = launch()
    time.sleep(60)
    (row,) = stored(end(jvm, "a", 0).folder)
    assert (row["ending"], row["ran"] >= 60e9) == ("ended", True)


@pytest.mark.jdks(8, 25)
def test_store_false_keeps_nothing(launch):
    assert files_in(end(launch(agent="store=false"), "a", 1).folder) == []


@pytest.mark.parametrize("status", [0, 1])
def test_a_halt_leaves_no_copy_and_only_a_failure_leaves_its_repository(launch, status):
    jvm = launch(program=["Faults", "halt", str(status)])
    jvm.send("go")
    assert jvm.process.wait(30) == status
    marked = [marker.parent for marker in jvm.folder.glob("20*/.jfrview")]
    assert len(marked) == status
    assert set(jvm.folder.iterdir()) == {jvm.folder / "stderr.txt", *marked}


@pytest.mark.jdks(8, 21)
def test_beside_a_recording_that_came_first(launch, tmp_path):
    jvm = launch(f"-XX:StartFlightRecording=dumponexit=true,filename={tmp_path}/theirs.jfr")
    end(jvm, "both", signal.SIGTERM)
    assert texts(tmp_path / "theirs.jfr") == texts(stored(jvm.folder)[0]["path"]) == ["both"]
    assert list(jvm.folder.glob("20*")) == []


@pytest.mark.jdks(21, 25)
def test_a_repository_that_is_to_be_preserved_stays_and_is_not_marked(launch):
    jvm = end(launch("-XX:FlightRecorderOptions=preserve-repository=true"), "a", 0)
    (repository,) = jvm.folder.glob("20*")
    assert texts(repository) == ["a"]
    assert not (repository / ".jfrview").exists()


def test_a_kept_file_is_never_written_twice(launch, tmp_path):
    keep = tmp_path / "keep"
    jvm = launch(agent=f"keep={keep}")
    jvm.tell("tick 1 stopped")
    jvm.ask("JFR.stop name=jfrview")
    (first,) = keep.iterdir()
    assert re.fullmatch(rf"jfrview-[\d_]{{19}}_{jvm.pid}_\d+\.jfr", first.name)
    saved = first.read_bytes()
    output_of("attach", str(jvm.pid))
    jvm.tell("tick 1 dumped")
    # With no file name, JDK 8 and 11 make one up, and later ones take the recording's own.
    jvm.ask("JFR.dump name=jfrview")
    # A new file has another name for a moment.
    wait_until(lambda: any(not x.stat().st_size for x in keep.glob("*.jfr")), "it has a new file")
    before = {path: path.read_bytes() for path in keep.glob("*.jfr") if path.stat().st_size}
    end(jvm, "last", 0)
    assert first.read_bytes() == saved
    assert {path: path.read_bytes() for path in before} == before
    assert texts(keep) == ["stopped", "dumped", "last"]


@pytest.mark.jdks(17)
def test_helpers_and_other_services_push_out_nothing(launch, tmp_path):
    shared = f"keep={tmp_path}/keep,repository={tmp_path}/base,store=false"
    end(launch(agent=f"{shared},service=shop"), "killed", signal.SIGKILL)
    end(launch(agent=f"{shared},service=shop"), "failed", 1)
    for _ in range(4):
        end(launch(agent=f"{shared},service=shop"), "helper", 0)
        end(launch(agent=f"{shared},service=other"), "other", signal.SIGKILL)
    assert texts(tmp_path / "keep") == ["failed", "helper", "helper"]
    assert texts(tmp_path / "base").count("killed") == 1


@pytest.mark.jdks(17)
def test_what_is_old_and_of_another_name_or_release_is_capped(launch, tmp_path):
    (keep := tmp_path / "keep").mkdir()
    names = [f"jfrview-2020_01_01_00_00_0{number}_1_000001.jfr" for number in range(4)]
    for name, days in zip(names, (30, 20, 2, 1), strict=True):
        (keep / name).write_text("data")
        os.utime(keep / name, (time.time() - days * 86400,) * 2)
    launch(agent=f"keep={keep},retain=1").status()
    assert [name for name in names if (keep / name).exists()] == names[1:]


@pytest.mark.jdks(11)
def test_a_restart_loop_keeps_its_first_death_within_the_budget(launch, tmp_path):
    store = tmp_path / "store"
    options = f"repository={tmp_path}/base,store={store},storesize=1m,retain=2"
    for number in range(5):
        end(launch(agent=options), f"killed{number}", signal.SIGKILL)
    for number in range(5):
        end(launch(agent=options), f"failed{number}", 1)
    assert texts(tmp_path / "base") == ["killed0", "killed4"]
    assert sum(row["size"] for row in stored(store)) <= 1 << 20
    kept = texts(store)
    assert (kept[0], kept[-1]) == ("killed1", "failed4")


@pytest.mark.jdks(11, 25)
def test_the_copy_that_a_crash_makes_goes_with_its_repository(launch, tmp_path):
    options = f"repository={tmp_path}/base,retain=1,store=false"
    crashed = launch(agent=options, wrapper=["prlimit", "--core=0"])
    crashed.send("crash")
    crashed.process.wait(60)
    assert list(crashed.folder.glob("hs_err*.jfr"))
    end(launch(agent=options), "newer", signal.SIGKILL)
    launch(agent=options).status()
    assert [path.suffix for path in crashed.folder.glob("hs_err*")] == [".log"]


@pytest.mark.jdks(17)
def test_another_user_can_neither_redirect_nor_block_the_store(launch, tmp_path):
    require_root()
    (temporary := tmp_path / "tmp").mkdir()
    temporary.chmod(0o1777)
    (target := tmp_path / "target").mkdir()
    for name in ("jfrview-0", "link"):
        (temporary / name).symlink_to(target)
        os.lchown(temporary / name, NOBODY, NOBODY)
    (temporary / "jfrview-0.theirs").mkdir()
    os.chown(temporary / "jfrview-0.theirs", NOBODY, NOBODY)
    for text in "ab":
        end(launch(f"-Djava.io.tmpdir={temporary}"), text, 1)
    assert len({Path(row["path"]).parent for row in stored(temporary)}) == 1
    assert texts(temporary) == ["a", "b"]

    jvm = launch(agent=f"store={temporary}/link/store,keep={temporary}/link/keep")
    assert re.search(
        "keep is ignored: .*link.*store is unavail.*link", str(jvm.status()["degraded"])
    )
    end(jvm, "c", signal.SIGTERM)
    assert files_in(target) == files_in(temporary / "jfrview-0.theirs") == []


@pytest.mark.jdks(17)
def test_without_room_a_failure_leaves_its_repository(launch, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounts = in_own_mounts(f"mount -t tmpfs -o size=20m none {disk}")
    jvm = end(launch(agent=f"store={disk}/store", wrapper=mounts), "a", 1)
    assert texts(next(jvm.folder.glob("20*"))) == ["a"]
