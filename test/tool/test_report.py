"""The report: its file, and its page in a real browser."""

import os
import re
import signal
import time

import pytest
from selenium.webdriver import ActionChains

from support import recordings
from support.browser import Page, screen_of
from support.chunks import NOON, SECOND, START, STRING, Chunk, Field, annotated, stack
from support.recordings import profile_chunk, sample
from support.tools import answer, failure_of, jfrview, output_of, saved

CHECKOUT, HASH = "com.shop.Cart.checkout", "java.util.HashMap.hash"
OWN_RULE = """
RULE busy
TITLE 'A <i>method</i> is busy'
EVIDENCE '{method} has {samples} samples.'
RESPONSIBLE '{method}'
CHARTS 'blocked'
NEXT 'hot-methods'
SELECT 'critical' AS severity, MIN(startTime) AS since, TOP_FRAME(stackTrace) AS method,
       COUNT(*) AS samples
FROM jdk.ExecutionSample GROUP BY method ORDER BY samples DESC LIMIT 1;
"""
OWN_VIEW = "VIEW total TITLE 'Total' SELECT COUNT(*) AS samples FROM jdk.ExecutionSample;"


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path, recordings.shop())


@pytest.fixture
def own_views(tmp_path):
    path = tmp_path / "own.sql"
    path.write_text(OWN_RULE + OWN_VIEW)
    return f"--views={path}"


@pytest.fixture
def report(browser, tmp_path):
    return lambda *words: Page(browser, tmp_path, "report", *words)


def loads(start, *shares):
    """Ten seconds from `start` after noon, with a share of the CPU for each two."""
    chunk = Chunk(start=NOON + start * SECOND)
    fields = [annotated(name, type="float", Percentage=True) for name in ("jvmUser", "jvmSystem")]
    chunk.event_type("jdk.CPULoad", "CPU Load", START, *fields)
    for step, share in enumerate(shares):
        chunk.add("jdk.CPULoad", startTime=(2 * step + 1) * SECOND, jvmUser=share, jvmSystem=0.0)
    return chunk


def place_in(plot, mark):
    """From its left and from its bottom, as shares. Of a line that is the middle."""
    outer, inner = plot.rect, mark.rect
    across = (inner["x"] + inner["width"] / 2 - outer["x"]) / outer["width"]
    up = 1 - (inner["y"] + inner["height"] / 2 - outer["y"]) / outer["height"]
    return pytest.approx(across, abs=0.01), pytest.approx(up, abs=0.02)


def test_the_output_file(shop, tmp_path):
    path = tmp_path / "a.html"
    assert output_of("report", "--output", path, shop) == ""
    assert path.read_text() == output_of("report", shop) == output_of("report", "--output=-", shop)
    path.write_text("mine")
    assert "exists" in failure_of("report", "--output", path, shop)
    assert path.read_text() == "mine"


def test_a_window_with_no_data(shop, tmp_path):
    message = failure_of("report", "--from=13:00", "--output", tmp_path / "a.html", shop)
    assert "the window has no data. The recording covers 12:00:00 - 12:00:30." in message
    assert not (tmp_path / "a.html").exists()


def test_secrets(tmp_path):
    chunk = Chunk()
    chunk.event_type("jdk.JVMInformation", "JVM", START, Field("jvmArguments", STRING))
    chunk.add("jdk.JVMInformation", startTime=SECOND, jvmArguments="-Dpassword=hunter2")
    path = saved(tmp_path, chunk)
    masked, shown = output_of("report", path), output_of("report", "--secrets=show", path)
    assert "-Dpassword=****" in masked and "hunter2" not in masked
    assert "-Dpassword=hunter2" in shown and "Secrets are not masked" in shown


@pytest.mark.parametrize("as_folder", [False, True])
def test_it_names_no_directory(as_folder, tmp_path, own_views):
    folder = tmp_path / "customer" / "dumps"
    folder.mkdir(parents=True)
    path = saved(folder, recordings.shop_with_a_hole())
    result = jfrview("report", own_views, folder if as_folder else path)
    assert f"{path} are left out" in result.stderr
    assert "of made.jfr are left out" in result.stdout
    assert re.search(r"jfrview view hot-methods.* (dumps|made\.jfr)</code>", result.stdout)
    assert "customer" not in result.stdout


def test_a_timeline_of_your_own_needs_times(shop, tmp_path):
    (tmp_path / "own.sql").write_text(OWN_VIEW.replace("total", "timeline"))
    result = jfrview("report", "--views", tmp_path / "own.sql", shop)
    assert result.returncode == 2
    assert "must give a time in its first column" in result.stderr


@pytest.mark.xdist_group("browser")
class TestPage:
    def test_tables_say_what_they_leave_out(self, report, tmp_path):
        chunk = profile_chunk()
        for number in range(1, 31):
            sample(chunk, number, stack(f"a.A.m{number}"))
        page = report(saved(tmp_path, chunk))
        assert page.texts("#view-hot-methods td")[:3] == ["a.A.m30()", "30", "6.45%"]
        assert len(page.all("#view-hot-methods tbody tr")) == 10
        assert page.texts("#view-hot-methods .cut") == ["The first 10 of 30 rows."]
        assert "no event type jdk.JavaMonitorEnter" in " ".join(page.texts("#waiting .absent"))
        assert "No data for: CPU, GC Pauses" in page.texts("#timeline .key")[0]
        assert "Not checked" in page.texts("#findings .notes")[0]

    def test_all_parts_keep_to_the_window(self, report, shop, own_views):
        page = report("--from=12:00:10", "--to=12:00:20", own_views, shop)
        assert page.find("span").text.endswith("12:00:10 UTC · 10.0 s")
        assert page.texts(".finding.critical .evidence") == [f"{HASH}(Object) has 50 samples."]
        assert page.texts("#chart-allocated title")[0] == "12:00:10 – 12:00:12: 1.5 kB"
        assert page.find("detail").text == "all: 57 samples, 100.00%"
        assert page.texts("#view-total td") == ["57"]
        assert page.all(".cut") == []

    def test_a_chart_has_axes_and_keeps_its_gaps(self, report, tmp_path):
        page = report(saved(tmp_path, loads(0, 0.1, 0.2, 0.36, 0.2, 0.1), loads(20, 0.3, 0.3)))
        (plot,), (gap,) = page.all("#chart-cpu svg"), page.all("#chart-cpu .gap")
        assert page.texts("#chart-cpu .amount") == ["0", "10%", "20%", "30%", "40%"]
        assert page.texts("#chart-cpu .time") == ["12:00:00", "12:00:10", "12:00:20"]
        points = [place_in(plot, point) for point in page.all("#chart-cpu circle")]
        assert points[1:3] + points[5:6] == [(3 / 30, 0.5), (5 / 30, 0.9), (21 / 30, 0.75)]
        assert (len(points), len(page.all("#chart-cpu .trend"))) == (7, 5)
        assert place_in(plot, gap) == (0.5, 0.5)
        assert gap.rect["width"] == pytest.approx(plot.rect["width"] / 3, abs=1)
        assert "no data for 10.0 s" in page.texts("#top .notes")[0]

    def test_the_value_under_the_pointer(self, report, browser, shop):
        page = report(shop)
        assert page.texts(".chart output") == ["peak 5.9 kB", "peak 2.00 s"]
        step = page.all("#chart-blocked .step")[8]
        browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", step)
        ActionChains(browser, duration=0).move_to_element(step).perform()
        assert page.texts(".chart output") == [
            "12:00:16 – 12:00:18: no data",
            "12:00:16 – 12:00:18: 500 ms",
        ]
        ActionChains(browser, duration=0).move_to_element(
            page.all("#chart-blocked h3")[0]
        ).perform()
        assert page.texts(".chart output")[1] == "peak 2.00 s"

    def test_a_finding_is_marked_where_it_began(self, report, shop, own_views):
        page = report("--from=12:00:10", own_views, shop)
        assert page.texts(".finding.critical :is(header .number, h3, .since)") == [
            "1",
            "A <i>method</i> is busy",
            "since 12:00:12",
        ]
        (plot,), (onset,) = page.all("#chart-blocked svg"), page.all("#chart-blocked line.critical")
        assert place_in(plot, onset)[0] == 2 / 20
        assert page.texts("#chart-blocked text.critical") == ["1"]
        assert page.all("#chart-allocated .onset") == []

    def test_each_flame_graph_has_its_tab_and_its_keys(self, report, browser, shop):
        page = report(shop)
        tabs = page.all(".tabs button")
        assert [tab.text for tab in tabs] == [
            "CPU Samples",
            "Bytes Allocated",
            "Time Blocked on Locks and Pools",
        ]
        assert page.share_of_width(CHECKOUT, 2) == 59 / 1289
        tabs[1].click()
        page.await_drawing()
        assert page.share_of_width(CHECKOUT, 2) == 4000 / 10000
        page.frames()[CHECKOUT, 2].click()
        assert page.share_of_width(HASH, 3) == 2500 / 4000

        ActionChains(browser).send_keys("i/hash").perform()
        assert page.texts(".matched") == ["", "Matched: 25.00%", ""]
        inverted = [one.get_attribute("aria-pressed") for one in page.all(".invert")]
        assert inverted == ["false", "true", "false"]
        assert page.is_quiet()

    def test_names_stay_text(self, report, tmp_path, own_views):
        markup = '</script></td>"><img src=x onerror=alert(1)><!--{{sections}}{{data}}&lt;'
        trace = stack("a.A.x")
        trace["frames"][0]["method"]["name"] = markup
        path = saved(tmp_path, sample(profile_chunk(), 1, trace), b"damage")
        page = report(own_views, path.rename(tmp_path / "<img src=y>.jfr"))
        assert page.texts("h1") == ["<img src=y>.jfr"]
        assert "<img src=y>.jfr are left out" in page.texts("#top .notes")[0]
        responsible, command = page.texts(".finding.critical dd")
        assert responsible == page.texts("#view-hot-methods td")[0] == f"a.A.{markup}()"
        assert command.endswith(" '<img src=y>.jfr' Copy")
        assert (f"a.A.{markup}", 1) in page.frames()
        assert page.all("img") == []
        assert page.is_quiet()

    def test_the_text_needs_no_script(self, report, browser, shop, own_views):
        path = report(own_views, shop).path
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
        try:
            browser.get(path.as_uri())
            text = browser.find_element("tag name", "body").text
        finally:
            browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
        assert "has 1,202 samples" in text and "peak 5.9 kB" in text and "Copy" not in text

    def test_a_real_recording(self, report, browser, fresh_recording):
        path = fresh_recording("25-g1")
        page = report(path)
        triage = answer("triage", path)
        assert page.texts(".finding h3") == [one["finding"] for one in triage["rows"]]
        assert "N/A" not in page.texts(".vital-signs dd")[:2]
        assert len(page.all(".tabs button")) == 6
        assert len(page.all(".chart")) >= 6
        targets = [link.get_attribute("hash") for link in page.all("nav a")]
        assert targets == [f"#{one.get_attribute('id')}" for one in page.all("section")]
        assert not re.search(r"(src|href)=\"(?!#|data:)|url\(|@import", page.path.read_text())
        assert page.is_quiet()

    @pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 360)])
    def test_it_fits_and_can_be_read(self, scheme, width, report, browser, fresh_recording):
        def brightness(selector, name):
            colour = page.all(selector)[0].value_of_css_property(name)
            return sum(map(int, re.findall(r"\d+", colour)[:3])) / (3 * 255)

        with screen_of(browser, width, scheme):
            page = report(fresh_recording("25-g1"))
            assert page.width() <= width
            paper = brightness(".card", "background-color")
            assert (paper < 0.5) == (scheme == "dark")
            for selector, name in [("td", "color"), ("th", "color"), (".time", "fill")]:
                assert abs(brightness(selector, name) - paper) > 0.5

    @pytest.mark.jdks(25)
    def test_a_jvm_that_runs_and_then_is_stopped(self, report, launch, own_views):
        jvm = launch()
        jvm.tell("alpha")
        time.sleep(1)
        page = report(own_views, str(jvm.pid))
        assert page.texts("h1") == [f"JVM {jvm.pid}"]
        assert page.texts(".finding.critical code")[-1].endswith(f" {jvm.pid}")
        (samples,) = page.texts("#view-total td")
        assert page.find("detail").text == f"all: {samples} samples, 100.00%"

        os.kill(jvm.pid, signal.SIGSTOP)
        try:
            time.sleep(3.5)
            page = report(str(jvm.pid))
        finally:
            os.kill(jvm.pid, signal.SIGCONT)
        assert page.texts(".finding h3")[0].startswith("No data since")
        assert "stopped" in page.texts("#view-triage td")
