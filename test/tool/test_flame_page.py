"""Finding one's way in a flame graph: search, zoom, keys, comparisons, and very large graphs."""

import functools
import random
import re

import pytest
from selenium.webdriver import Keys

from support import recordings
from support.browser import Page, screen_of
from support.chunks import DURATION, NOON, SECOND, STACK, START, STRING, THREAD, Field, stack
from support.raw_chunks import RawChunk
from support.recordings import profile_chunk, sample
from support.tools import answer, output_of, saved

pytestmark = pytest.mark.xdist_group("browser")

MAIN, PARSE = "com.shop.Main.main", "com.shop.Parser.parse"
CHECKOUT, HASH = "com.shop.Cart.checkout", "java.util.HashMap.hash"


@pytest.fixture
def flame(browser, tmp_path):
    return lambda *words: Page(browser, tmp_path, "flame", *words)


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path, recordings.shop())


def test_a_method_is_found_as_people_paste_it(flame, shop):
    page = flame(shop)
    for text in [
        f"{HASH}(Object)",
        " HashMap.hash ",
        "HashMap::hash",
        "java.util.*.hash",
        "HashMap.ha*",
        f"'{HASH}(*)'",
        f"at java.base/{HASH}(HashMap.java:338)",
        f"{HASH}(Object), in 60% of the CPU samples",
    ]:
        assert page.matched(text) == f"{80 / 1289:.2%}", text
    for text in ("HashMap.ha(Object)", "ashMap.*", "[(+"):
        assert page.matched(text) == "0.00%", text
    assert page.is_quiet()


def test_the_way_back(flame, browser, shop):
    page = flame(shop)
    page.frames()[CHECKOUT, 2].click()
    page.find("invert").click()
    assert page.find("detail").text == f"the stacks of {CHECKOUT}: 59 samples, {59 / 1289:.2%}"
    assert page.share_of_width(HASH, 1) == 50 / 59
    page.find("invert").click()
    assert page.share_of_width(HASH, 3) == 50 / 59

    for _ in range(3):
        browser.back()
    page.await_drawing()
    assert browser.current_url == page.path.as_uri()
    assert page.share_of_width(CHECKOUT, 2) == 59 / 1289

    page.frames()[CHECKOUT, 2].click()
    page.matched("hash")
    page.press(Keys.ESCAPE)
    assert page.share_of_width(CHECKOUT, 2) == 59 / 1289
    assert page.find("search").get_property("value") == "" and page.frames("dimmed") == {}


def test_a_hairline_is_reached_as_the_next_match(flame, tmp_path):
    chunk = sample(profile_chunk(), 5000, stack("a.A.hot", "a.A.main"))
    sample(chunk, 2, stack("a.A.rare", *["a.A.deep"] * 80, "a.A.main"))
    sample(chunk, 1, stack("a.A.rare", "a.A.other", "a.A.main"))
    page = flame(saved(tmp_path, chunk))
    page.matched("rare")
    assert float(page.frames()["a.A.hot", 2].value_of_css_property("opacity")) < 0.3
    for depth in (82, 3, 82):
        page.press(Keys.ENTER)
        assert page.share_of_width("a.A.rare", depth) == 1
    assert page.find("viewport").get_property("scrollTop") > 0
    page.find("invert").click()
    assert page.find("viewport").get_property("scrollTop") == 0


def test_the_keys_reach_each_frame_and_a_phone_shows_its_numbers(flame, browser, shop):
    with screen_of(browser, 390):
        page = flame(shop)
        page.press(Keys.TAB * 4)
        assert browser.switch_to.active_element == page.find("frames")
        page.press(Keys.DOWN * 2, Keys.LEFT, Keys.DOWN)
        name, numbers = page.texts(".detail > *")
        assert (name, numbers) == (HASH, f"50 samples, {50 / 1289:.2%}")
        box = page.all(".detail b")[0].rect
        assert box["x"] + box["width"] <= 390 and page.width() <= 390
        page.press(Keys.ENTER)
        assert page.share_of_width(HASH, 3) == 1
        page.press(Keys.BACKSPACE)
        assert page.share_of_width(HASH, 3) == 50 / 59


def test_own_code_has_its_colour_and_libraries_fold(flame, tmp_path):
    server = ["org.apache.catalina.Valve.invoke", "java.lang.Thread.run"]
    chunk = sample(profile_chunk(), 3, stack(HASH, "java.util.HashMap.get", CHECKOUT, *server))
    sample(chunk, 1, stack("java.util.HashMap.get", CHECKOUT, *server[1:]))
    page = flame(saved(tmp_path, chunk))
    frames = page.frames()
    kinds = [frames[CHECKOUT, 3], frames[server[0], 2], frames[server[1], 1]]
    assert len({one.value_of_css_property("background-color") for one in kinds}) == 3
    page.press("f")
    assert list(page.frames()) == [
        ("all", 0),
        (server[1], 1),
        (CHECKOUT, 2),
        ("java.util.HashMap.get", 3),
    ]
    assert page.share_of_width("java.util.HashMap.get", 3) == 1
    assert page.matched("hashmap.hash") == "75.00%"


def release(folder, name, period, **counts):
    chunk = profile_chunk(start=NOON + period * SECOND)
    fields = [Field("id"), Field("name", STRING), Field("value", STRING)]
    chunk.event_type("jdk.ActiveSetting", None, START, *fields)
    setting = {"id": chunk.id_of("jdk.ExecutionSample"), "name": "period", "value": f"{period} ms"}
    chunk.add("jdk.ActiveSetting", startTime=0, **setting)
    for method, count in counts.items():
        sample(chunk, count, stack(HASH, f"com.shop.Cart.{method}", MAIN))
    return saved(folder, chunk).rename(folder / name)


def test_two_releases_with_different_sampling_rates(flame, tmp_path):
    before = release(tmp_path, "v1.jfr", 20, same=1000, more=1000, much=100, less=500)
    after = release(tmp_path, "v2.jfr", 10, same=2000, more=2600, much=2000, less=200)
    page = flame("--compare", before, after)
    assert page.find("scope").text == "Before is v1.jfr."
    assert "every 20.0 ms before, and every 10.0 ms after" in page.find("notes").text
    frames = {
        name.rpartition(".")[2]: one for (name, depth), one in page.frames().items() if depth == 2
    }
    assert frames["same"].get_attribute("title").endswith("+0.00%, within noise")
    assert len({one.value_of_css_property("background-color") for one in frames.values()}) == 4
    assert [text.split()[:2] for text in page.texts(".changes button")] == [
        ["+900.00%", "com.shop.Cart.much"],
        ["+30.00%", "com.shop.Cart.more"],
        ["-80.00%", "com.shop.Cart.less"],
    ]
    rows = answer("view", "--compare", before, "hot-application-methods", after)["rows"]
    assert [row["relativeChange"] for row in rows] == pytest.approx([9, -0.8, 0.3, 0])

    page.find("shares").click()
    assert page.texts(".changes small")[0] == f"{100 / 2600:.2%} → {2000 / 6800:.2%}"


@pytest.mark.parametrize(("period", "rules"), [(10, []), (40, ["more-cpu"])])
def test_more_frequent_samples_are_no_finding(period, rules, tmp_path):
    before = release(tmp_path, "v1.jfr", 40, same=250)
    after = release(tmp_path, "v2.jfr", period, same=1000)
    assert [row["rule"] for row in answer("triage", "--compare", before, after)["rows"]] == rules


@pytest.fixture(scope="module")
def tangle(tmp_path_factory):
    """Too many different stacks for a page. Two methods lie in the middle of some."""
    chance = random.Random(1)
    chunk = profile_chunk(RawChunk)
    chunk.length = 20 * SECOND
    frame = functools.cache(
        lambda name: chunk.encode("jdk.types.StackFrame", stack(name)["frames"][0])
    )
    names = [f"a.B{number % 50}.m{number}" for number in range(3000)]
    for number in range(30_000):
        middle = chance.choices(names, k=70)
        middle[30:30] = ["a.Type.hasTag"] * (number % 23 == 0) + ["a.Type.isErased"] * (
            number % 5 == 0
        )
        top = "a.Top.hot" if number % 10 < 6 else chance.choice(names)
        frames = [frame(name) for name in (top, *middle, f"a.Main.entry{number % 3}", MAIN)]
        sample(chunk, 1, {"frames": frames}, number % 20 * SECOND)
    # For a chart to select a span on.
    chunk.event_type("jdk.JavaMonitorEnter", None, START, DURATION, THREAD, STACK)
    chunk.add("jdk.JavaMonitorEnter", startTime=SECOND, duration=SECOND, stackTrace=stack(MAIN))
    return saved(tmp_path_factory.mktemp("tangle"), chunk)


def share_of(method, source, *window):
    lines = output_of("flame", "--format=collapsed", *window, source).splitlines()
    counts = [(method in line, int(line.rpartition(" ")[2])) for line in lines]
    return 100 * sum(count for has, count in counts if has) / sum(count for _, count in counts)


@pytest.mark.parametrize("command", ["flame", "report"])
def test_shares_stay_exact_in_a_graph_that_is_coarsened(command, browser, tangle, tmp_path):
    page = Page(browser, tmp_path, command, tangle)
    assert page.path.stat().st_size < 5_000_000
    assert page.find("coarse").is_displayed()
    assert page.share_of_width("a.Main.entry1", 2) == 1 / 3
    tagged = f"{share_of('a.Type.hasTag', tangle):.2f}%"
    for _ in range(2):
        assert (page.matched("Type.hasTag"), page.matched("Top.hot")) == (tagged, "60.00%")
        page.click(page.find("invert"))
    least, most = map(
        float, re.fullmatch(r"between (.*)% and (.*)%", page.matched("a.Type.")).groups()
    )
    assert 20 <= least <= share_of("a.Type.", tangle) <= most < 25
    if command == "report":
        assert "To keep this file under 5 MB" in page.texts("#top .notes")[0]
        page.drag(".chart", 1, 2)
        some = share_of("a.Type.hasTag", tangle, "--from=12:00:02", "--to=12:00:06")
        assert page.matched("Type.hasTag") == f"{some:.2f}%"


def test_a_page_of_very_many_long_names_stays_small(browser, tmp_path):
    chance = random.Random(2)
    chunk = sample(profile_chunk(), 1000, stack("a.A.hot"))
    for _ in range(3000):
        sample(chunk, 1, stack(f"a.A.m{chance.randbytes(2000).hex()}"))
    page = Page(browser, tmp_path, "report", saved(tmp_path, chunk))
    assert page.path.stat().st_size < 5_000_000
    assert (page.matched("a.A.hot"), page.matched("hot")) == ("25.00%", "at least 25.00%")
