"""Flame graphs: collapsed stacks, pprof in the real pprof, and the page in a real browser."""

import re
import shutil

import pytest
from selenium.webdriver.common.by import By

from harness.jdks import run
from support import recordings
from support.browser import Page
from support.chunks import stack
from support.recordings import profile_chunk, sample
from support.tools import failure_of, jfrview, output_of, saved, skip, values

MAIN, PARSE = "com.shop.Main.main", "com.shop.Parser.parse"
CHECKOUT, HASH = "com.shop.Cart.checkout", "java.util.HashMap.hash"
LAST_TEN = ["--from=12:00:20", "--compare=previous"]


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path, recordings.shop())


def collapsed(*words):
    return output_of("flame", "--format=collapsed", *words).splitlines()


def test_collapsed_stacks(shop):
    assert collapsed(shop) == [
        f"{MAIN};{PARSE} 1200",
        f"{MAIN};{CHECKOUT};{HASH} 50",
        f"{MAIN};{PARSE};{HASH} 30",
        f"{MAIN};{CHECKOUT} 7",
        f"{MAIN};{CHECKOUT};{PARSE} 2",
    ]
    assert collapsed("--limit=1", shop) == [f"{MAIN};{PARSE} 1200", "[other stacks] 89"]
    assert collapsed("--type=locks", "--thread=cashier", shop) == [f"{MAIN};{CHECKOUT} 2540000000"]
    assert collapsed("--type=allocation", shop)[0] == f"{MAIN};{PARSE};java.lang.String.<init> 6000"
    assert collapsed(*LAST_TEN, shop)[0] == f"{MAIN};{CHECKOUT};{HASH} 5.0000 0.0000"


def test_odd_stacks_keep_their_weight(tmp_path):
    chunk = sample(profile_chunk(), 4, None)
    sample(chunk, 3, {**stack("a.A.top"), "truncated": True})
    sample(chunk, 2, stack("a.A;B.new\nline"))
    assert collapsed(saved(tmp_path, chunk)) == [
        "[no stack trace] 4",
        "[truncated];a.A.top 3",
        "a.A:B.new line 2",
    ]


@pytest.mark.parametrize(
    ("kind", "sql"),
    [
        ("cpu", "SELECT COUNT(*) FROM ExecutionSample"),
        (
            "io",
            "SELECT SUM(duration) FROM SocketRead | SocketWrite | FileRead | FileWrite | FileForce",
        ),
    ],
)
def test_weights_add_up(kind, sql, fresh_recording):
    path = fresh_recording("25-g1")
    lines = collapsed("--type", kind, path)
    assert (
        sum(int(line.rpartition(" ")[2]) for line in lines) == values("query", sql, path)[0][0] > 0
    )


def test_exceptions_are_counted_once(fresh_recording):
    path = fresh_recording("25-g1")
    total = sum(int(line.rpartition(" ")[2]) for line in collapsed("--type=exceptions", path))
    assert total == sum(count for _, count in values("view", "exception-by-type", path)) > 0


def test_the_output_file(shop, tmp_path):
    for name, start in [
        ("a.html", b"<!DOCTYPE"),
        ("a.txt", MAIN.encode()),
        ("a.pprof", b"\x1f\x8b"),
    ]:
        assert output_of("flame", "--output", tmp_path / name, shop) == ""
        assert (tmp_path / name).read_bytes().startswith(start)
    assert "exists" in failure_of("flame", "--output", tmp_path / "a.txt", shop)
    assert jfrview("flame", "--format=svg", shop).returncode == 2


def test_the_page_names_no_directory(tmp_path):
    result = jfrview("flame", saved(tmp_path, recordings.shop_with_a_hole()))
    assert f"{tmp_path}/made.jfr are left out" in result.stderr
    assert "of made.jfr are left out" in result.stdout
    assert str(tmp_path) not in result.stdout


def test_pprof_reads_it(shop, tmp_path):
    go = shutil.which("go") or skip("Go, which has pprof, is not installed")

    def top(name, *words):
        output_of("flame", "--output", tmp_path / f"{name}.pprof", *words, shop)
        result = run(
            go,
            "tool",
            "pprof",
            "-top",
            "-nodefraction=0",
            tmp_path / f"{name}.pprof",
            HOME=str(tmp_path),
        )
        assert result.returncode == 0, result.stderr
        rows = re.findall(r"^ *(\S+) +\S+% +\S+% +(\S+) +\S+% +(\S+)$", result.stdout, re.M)
        return {method: (flat, total) for flat, total, method in rows}

    assert top("cpu") == {
        MAIN: ("0", "1289"),
        PARSE: ("1202", "1232"),
        HASH: ("80", "80"),
        CHECKOUT: ("7", "59"),
    }
    assert top("locks", "--type=locks")[CHECKOUT] == ("2.55s", "2.55s")
    assert top("bytes", "--type=allocation")[HASH] == ("2.44kB", "2.44kB")
    assert top("change", *LAST_TEN)[HASH] == ("-50", "-50")


@pytest.mark.xdist_group("browser")
class TestPage:
    def test_zoom_search_and_inversion(self, browser, shop, tmp_path):
        page = Page(browser, tmp_path, "flame", shop)
        assert page.find("detail").text == "all: 1,289 samples, 100.00%"
        assert page.share_of_width(CHECKOUT, 2) == 59 / 1289

        page.frames()[CHECKOUT, 2].click()
        assert page.share_of_width(HASH, 3) == 50 / 59
        assert (PARSE, 2) not in page.frames()
        page.find("reset").click()

        page.find("search").send_keys("hashMAP")
        assert page.find("matched").text == f"Matched: {80 / 1289:.2%}"
        assert [name for name, _ in page.frames("match")] == [HASH]

        page.find("invert").click()
        assert page.share_of_width(HASH, 1) == 80 / 1289
        assert page.share_of_width(PARSE, 2) == 30 / 1289
        assert page.is_quiet()

    def test_a_comparison(self, browser, shop, tmp_path):
        frames = Page(browser, tmp_path, "flame", *LAST_TEN, shop).frames()
        less, same = frames[HASH, 3], frames[PARSE, 3]
        assert less.get_attribute("title").endswith(
            "5 samples/s before, 0 samples/s after, -100.00%"
        )
        assert same.get_attribute("title").endswith("0.2 samples/s after, new, within noise")
        assert len({one.value_of_css_property("background-color") for one in (less, same)}) == 2

    def test_names_stay_text(self, browser, tmp_path):
        markup = "</script><img src=x onerror=alert(1)><!--{{script}}&lt;"
        trace = stack("a.A.x")
        trace["frames"][0]["method"]["name"] = markup
        path = saved(tmp_path, sample(profile_chunk(), 1, trace)).rename(
            tmp_path / "<img src=y>.jfr"
        )
        page = Page(browser, tmp_path, "flame", path)
        assert page.frames()[f"a.A.{markup}", 1].text == f"a.A.{markup}"
        assert page.find("quiet").text.startswith("<img src=y>.jfr")
        assert browser.find_elements(By.TAG_NAME, "img") == []
        assert page.is_quiet()

    def test_an_empty_graph_says_why(self, browser, shop, tmp_path):
        page = Page(browser, tmp_path, "flame", "--thread=<b>", shop)
        assert "a thread named '<b>'" in page.find("notes").text
        assert page.is_quiet()
