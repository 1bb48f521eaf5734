"""The tool where there is nothing else: no libraries, /proc, /dev, /tmp or zones."""

import shutil

from harness.jdks import run
from support.recordings import shop
from support.tools import output_of, saved
from support.users import require_root


def assert_runs_in_an_empty_root(tool, root):
    require_root()
    shutil.copy(tool, root)
    source = saved(root, shop())

    def inside(*words):
        result = run("unshare", f"--root={root}", "/jfrview", *words, "made.jfr")
        assert result.returncode == 0, result.stderr
        return result.stdout

    assert inside("view", "all-views") == output_of("view", "all-views", source)
    assert "jfrview_up" in inside("metrics")
    inside("report", "--output=report.html")
    assert (root / "report.html").read_text() == output_of("report", source)
    for _ in range(2):
        inside("export", "--output=tables")
    assert list(root.glob("tables/jdk.ExecutionSample/*/*.parquet"))
    assert list(root.rglob(".*")) == []
