"""The tool needs nothing of the container that it runs in."""

import gzip

import pytest

from harness.jdks import run
from harness.paths import TOOL
from support.empty_root import assert_runs_in_an_empty_root
from support.recordings import shop
from support.users import in_own_mounts


def test_an_empty_root(tmp_path):
    assert_runs_in_an_empty_root(TOOL, tmp_path)
    (tmp_path / "made.jfr.gz").write_bytes(gzip.compress(bytes(shop())))
    packed = ["unshare", f"--root={tmp_path}", "/jfrview", "summary", "made.jfr.gz"]
    assert "Name another directory in TMPDIR" in run(*packed).stderr
    assert run(*packed, TMPDIR="/").returncode == 0


@pytest.mark.jdks(25)
def test_a_container_with_only_the_tool_and_proc_reads_a_jvm(launch, tmp_path):
    jvm = launch()
    jvm.tell("tick 3 hello")
    root = tmp_path / "root"
    (root / "proc").mkdir(parents=True)
    wrapper = in_own_mounts(f"cp {TOOL} {root} && mount --bind /proc {root}/proc")
    result = run(*wrapper, "unshare", f"--root={root}", "/jfrview", "view", "Tick", str(jvm.pid))
    assert result.stdout.count("hello") == 3, result.stderr
