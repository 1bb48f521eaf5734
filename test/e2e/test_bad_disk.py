"""The repository is filled, deleted and overwritten, and the JVM lives."""

import random
import re
import shutil
import threading
import time
from pathlib import Path

import pytest

from harness.jdks import run
from harness.jvm import wait_until
from harness.tables import rows_of
from support.tools import jdk_tool
from support.users import in_own_mounts


def tick_texts(jvm):
    return [row["Text"] for row in rows_of(jvm.ask("JFR.view Tick"))]


def on_small_disk(launch, tmp_path, filled=0, **settings):
    """Gives the JVM, and a path on its disk of 100 MB."""
    (disk := tmp_path / "disk").mkdir()
    mounts = in_own_mounts(
        f"mount -t tmpfs -o size=100m none {disk} && head -c {filled}M /dev/zero > {disk}/filler"
    )
    jvm = launch(agent=f"repository={disk}/jfr,keep={disk}/keep", wrapper=mounts, **settings)
    return jvm, Path(f"/proc/{jvm.pid}/root{disk}/filler")


def test_a_disk_that_fills_to_the_last_byte_at_once(launch, tmp_path):
    jvm, filler = on_small_disk(launch, tmp_path)
    assert "the disk has room for a maxsize of only 36.0 MB" in jvm.status()["degraded"]
    jvm.tell("ticking")
    with open(filler, "wb", 0) as file, pytest.raises(OSError, match="No space"):
        while True:
            file.write(bytes(8 << 20))
    wait_until(lambda: "the recording is stopped: the disk of" in jvm.stderr(), "it has stopped")
    assert "is nearly full" in jvm.jcmd("JFR.view", "gc")
    assert jvm.status()["recording"] == "none"
    jvm.tell("idle")

    filler.unlink()
    jvm.await_recording()
    jvm.tell("tick 1 again")
    assert tick_texts(jvm) == ["again"]
    assert (jvm.stop(), len(jvm.stderr().splitlines()), jvm.unexpected_output) == (143, 1, [])


@pytest.mark.jdks(8, 25)
def test_a_disk_that_is_nearly_full_from_the_start(launch, tmp_path):
    jvm, filler = on_small_disk(launch, tmp_path, 99, recording=False)
    wait_until(lambda: "no recording was started: the disk of" in jvm.stderr(), "it has said so")
    filler.unlink()
    jvm.await_recording()
    assert "no recording" not in str(jvm.status()["degraded"])


QUOTA = """#include <errno.h>
#include <unistd.h>
int fallocate() { return access("over-quota", F_OK) == 0 ? (errno = EDQUOT, -1) : 0; }"""


@pytest.mark.jdks(11, 25)
def test_a_quota_counts_as_a_full_disk(launch, tmp_path):
    """The quota is a stand-in, which refuses each reserve."""
    (tmp_path / "quota.c").write_text(QUOTA)
    assert (
        run("cc", "-shared", "-fPIC", "-o", tmp_path / "quota.so", tmp_path / "quota.c").stderr
        == ""
    )
    jvm = launch(wrapper=["env", f"LD_PRELOAD={tmp_path}/quota.so"])
    (jvm.folder / "over-quota").touch()
    jvm.tell("rotate")
    wait_until(lambda: "the recording is stopped: the disk quota" in jvm.stderr(), "it has stopped")
    (jvm.folder / "over-quota").unlink()
    jvm.await_recording()


def test_a_removed_repository_is_mended(launch, tmp_path):
    jvm = launch(agent="rotate=1h")
    jvm.tell("tick 1 closed", "rotate", "tick 1 open")
    shutil.rmtree(next(jvm.folder.glob("20*")))
    assert tick_texts(jvm) == ["open"]
    jvm.tell("tick 1 later", "rotate")
    assert tick_texts(jvm) == ["open", "later"]
    assert jvm.stop() == 143
    assert re.fullmatch(
        "jfrview: the open chunk .* was deleted, so dumps lack its events\n", jvm.stderr()
    )


def test_a_deleted_open_chunk_breaks_no_dump(launch, tmp_path):
    jvm = launch(agent="rotate=1h")
    jvm.tell("tick 1 closed", "rotate", "tick 1 open")
    closed = jvm.chunk_files()[0]
    for path in set(closed.parent.glob("20*")) - {closed}:
        path.unlink()
    assert tick_texts(jvm) == ["closed", "open"]
    jvm.tell("tick 1 later")
    jvm.jcmd("JFR.dump", "name=jfrview", f"filename={tmp_path}/dump.jfr")
    assert "later" in jdk_tool("print", "--events", "Tick", tmp_path / "dump.jfr")
    assert jvm.unexpected_output == []


@pytest.mark.jdks(11, 25)
def test_chunks_that_change_under_requests(launch):
    jvm = launch(agent="rotate=1h")
    jvm.tell(*["tick 2000 some text to be pooled", "rotate"] * 4)
    closed = {path: path.read_bytes() for path in jvm.chunk_files()[:3]}
    done, chance = threading.Event(), random.Random(1)

    def meddle():
        while not done.wait(0.001):
            path, data = chance.choice(list(closed.items()))
            at = chance.randrange(len(data))
            if chance.random() < 0.2:
                path.unlink()
            path.write_bytes(
                chance.choice([data, data[:at], data[:at] + chance.randbytes(len(data) - at)])
            )

    meddler = threading.Thread(target=meddle)
    meddler.start()
    try:
        for name in ["hot-methods", "types", "Tick limit=5", "gc"] * 40:
            assert "\nTimespan: " in jvm.ask(f"JFR.view {name}")
    finally:
        done.set()
        meddler.join()
    for path, data in closed.items():
        path.write_bytes(data)
    assert " Tick (8000)" in jvm.ask("JFR.view types")
    assert (jvm.stop(), jvm.stderr()) == (143, "")


@pytest.mark.jdks(17, 25)
def test_a_recording_of_the_same_name_is_not_the_agents(launch, tmp_path):
    jvm, filler = on_small_disk(launch, tmp_path)

    def start_namesake():
        reply = jvm.ask(f"JFR.start name=jfrview filename={tmp_path}/mine.jfr")
        return re.search(r"Started recording (\d+)", reply)[1]

    def running():
        return re.findall(r"Recording (\d+): name=jfrview .*\(running\)", jvm.ask("JFR.check"))

    mine = start_namesake()
    assert len(running()) == 2

    def reserve_has_moved():
        chunks = sorted(filler.parent.glob("jfr/*/*.jfr"), key=lambda path: path.stem)
        return chunks[-1].stat().st_blocks * 512 >= 12 << 20

    wait_until(reserve_has_moved, "the new chunk has its reserve")
    began = time.monotonic()
    filler.write_bytes(bytes(shutil.disk_usage(filler).free - (10 << 20)))
    wait_until(lambda: "the recording is stopped: the disk of" in jvm.stderr(), "it has stopped")
    # Stopping starts a chunk, which would abort the JVM if the disk were still filling.
    assert time.monotonic() - began >= 1
    assert running() == [mine]

    filler.unlink()
    wait_until(lambda: len(running()) == 2, "the agent records again")
    (agents,) = set(running()) - {mine}
    jvm.ask(f"JFR.stop name={agents}")
    assert "somebody has stopped the agent's recording" in jvm.status()["degraded"]
    assert running() == [mine]


@pytest.mark.jdks(8, 11, 25)
def test_out_of_descriptors(launch):
    """JFR aborts if it cannot open its next chunk, whether the agent or its size asks for one."""
    jvm = launch(wrapper=["prlimit", "--nofile=200"])
    jvm.tell("tick 1 before", "rotate", "hoard")
    assert "Puppet.work" in jvm.jcmd("Thread.print")
    assert "before" in jvm.jcmd("JFR.view", "Tick")
    assert "\nTimespan: " in jvm.ask("JFR.view system-processes")
    for _ in range(40):
        jvm.tell(f"tick 3 {'x' * 150_000}")
        time.sleep(0.05)
    assert "stopped: the JVM is nearly out of file descriptors" in jvm.stderr()
    assert "before" in jvm.ask("JFR.view Tick limit=1")
    jvm.tell("release")
    jvm.await_recording()
