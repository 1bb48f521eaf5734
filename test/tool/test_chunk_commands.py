"""assemble and disassemble."""

import resource
import subprocess

import pytest

from harness.paths import TOOL
from support import recordings
from support.tools import failure_of, jdk_tool, output_of, saved


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path, recordings.shop())


def take_files(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    for name in files:
        (folder / name).unlink()
    return files


@pytest.mark.parametrize(
    "limit", ["--max-chunks 1", "--max-chunks 2", "--max-size 9000", "--max-size 9000000"]
)
def test_disassemble_does_as_the_jdk(limit, shop, tmp_path):
    (parts := tmp_path / "parts").mkdir()
    words = ["disassemble", "--output", parts, *limit.split(), shop]
    assert (output_of(*words), take_files(parts)) == (jdk_tool(*words), take_files(parts))


def test_assemble_does_as_the_jdk_and_undoes_disassemble(shop, tmp_path):
    (parts := tmp_path / "parts").mkdir()
    (whole := tmp_path / "whole").mkdir()
    output_of("disassemble", "--output", parts, "--max-chunks", "1", shop)
    words = ["assemble", parts, whole / "all.jfr"]
    ours = output_of(*words), take_files(whole)
    assert ours == (jdk_tool(*words), take_files(whole))
    assert ours[1] == {"all.jfr": shop.read_bytes()}


def test_a_window_takes_whole_chunks(shop, tmp_path):
    output_of("assemble", "--maxage", "12s", shop, tmp_path / "last.jfr")
    assert (tmp_path / "last.jfr").read_bytes() == recordings.joined(*recordings.shop_chunks()[1:])


def test_nothing_is_replaced(shop, tmp_path):
    (link := tmp_path / "link.jfr").symlink_to(tmp_path / "elsewhere")
    for target in (shop, link):
        assert "it already exists" in failure_of("assemble", shop, target)
    (tmp_path / "made_2.jfr").write_text("mine")
    words = [TOOL, "disassemble", "--output", tmp_path, "--max-chunks", "1", shop]
    assert subprocess.run(words, capture_output=True).returncode == 1
    link.unlink()
    assert take_files(tmp_path) == {"made.jfr": recordings.shop(), "made_2.jfr": b"mine"}


def test_a_failed_write_leaves_no_file(tmp_path):
    # The small chunks come first, so that some parts are written before one fails.
    path = saved(tmp_path, *reversed(recordings.shop_chunks()))
    (out := tmp_path / "out").mkdir()
    for words in (
        ["assemble", path, out / "a.jfr"],
        ["disassemble", "--max-chunks=1", "--output", out, path],
    ):
        result = subprocess.run(
            [TOOL, *words],
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
        )
        assert (result.returncode, take_files(out)) == (1, {})
        assert "File too large" in result.stderr
