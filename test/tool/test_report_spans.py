"""From a finding to its cause, in the report of real incidents. The numbers are the tool's own."""

import re
import shlex
import shutil
import subprocess
import time

import pytest
from selenium.webdriver import ActionChains, Keys

from harness.jdks import environment
from harness.jvm import Jvm, agent_option, wait_until
from harness.paths import TOOL
from support import recordings
from support.browser import Page, screen_of
from support.tools import answer, output_of, require_jdk, saved, values

pytestmark = pytest.mark.xdist_group("browser")

UNITS = {"s": 1e9, "ms": 1e6, "µs": 1e3, "ns": 1, "GB": 2**30, "MB": 2**20, "kB": 2**10, "bytes": 1}


@pytest.fixture(scope="module")
def incidents(tmp_path_factory):
    """A store with a hang of each of two services, and a recording of the first."""
    jdk, folder = require_jdk(25), tmp_path_factory.mktemp("incidents")

    def start(name):
        (folder / name).mkdir()
        options = [agent_option(f"service={name},store={folder}/store"), "-XX:TieredStopAtLevel=1"]
        return Jvm(jdk, folder / name, options, ["Incidents"], classes=jdk.classes("incidents"))

    with start("monitor") as monitor, start("pool") as pool:
        for jvm in (monitor, pool):
            jvm.await_recording()
            jvm.await_rounds(6)
        monitor.tell("monitor")
        pool.tell("pool")
        wait_until(
            lambda: len(list(folder.glob("store/*/incidents/*.jfr"))) == 2, "both are captured", 90
        )
        output_of("assemble", str(monitor.pid), folder / "hang.jfr")
        for jvm in (monitor, pool):
            jvm.kill()
    return folder


@pytest.fixture
def report(browser, tmp_path):
    return lambda *words: Page(browser, tmp_path, "report", *words)


def amount_of(text):
    number, _, unit = text.replace(",", "").partition(" ")
    return pytest.approx(float(number) * UNITS.get(unit, 1), abs=0.006 * UNITS.get(unit, 1))


def window_of(page):
    return page.texts("footer .window")[0].split()


def test_a_finding_leads_to_its_table_chart_stacks_and_span(report, browser, incidents):
    source = incidents / "hang.jfr"
    page = report(source)
    finding = answer("triage", source)["rows"][0]
    assert "auditWhileLocked" in finding["responsible"]
    assert "auditWhileLocked" in page.texts("#finding-1 .backing")[0]
    charts = [one.get_attribute("id") for one in page.all("[id^=chart-]")]
    marked = [chart for chart in charts if "1" in page.texts(f"#{chart} .onset-number")]
    assert marked == ["chart-blocked", "chart-threads"]
    number, line = (
        page.all(f"#chart-blocked .{name}")[0].rect for name in ("onset-number", "onset")
    )
    assert number["x"] + number["width"] / 2 == pytest.approx(line["x"], abs=2)

    page.click(page.all("#finding-1 .to-chart")[1])
    assert browser.switch_to.active_element.get_attribute("aria-label").startswith(
        "The states of request-"
    )
    page.press(Keys.END, Keys.LEFT)
    assert page.texts(".lane output")[0].endswith(": 6 lock")
    assert "6 threads of request-* wait for: monitor" in page.texts("#view-blockers .waiter")[0]

    page.click(page.all("#finding-1 .to-stacks")[0])
    lines = output_of(
        "flame", "--format=collapsed", "--type=wall", *window_of(page), source
    ).splitlines()
    weights = [("auditWhileLocked" in line, int(line.rpartition(" ")[2])) for line in lines]
    share = sum(weight for has, weight in weights if has) / sum(weight for _, weight in weights)
    assert page.find("matched").text == f"Matched: {share:.2%}" and share > 0.1
    assert [name for name, _ in page.frames("match")] == ["Incidents$Ledger.auditWhileLocked"]
    browser.back()
    browser.back()
    page.await_drawing()
    assert page.find("chosen").text.startswith("Drag across a chart") and page.is_quiet()


def test_the_copied_command_gives_the_same_in_another_zone(report, browser, incidents):
    page = report(incidents / "hang.jfr")
    page.click(page.all("#finding-1 .copy")[0])
    page.click(page.find("search"))
    page.find("search").send_keys(Keys.CONTROL, "v")
    command = page.find("search").get_property("value")
    assert command == page.texts("#finding-1 dd code")[0]

    def run_in(zone):
        words = [TOOL, *shlex.split(command)[1:]]
        return subprocess.run(
            words, cwd=incidents, env=environment(TZ=zone), capture_output=True
        ).stdout

    assert b"auditWhileLocked" in run_in("UTC") == run_in("Asia/Tokyo")


@pytest.mark.jdks(25)
def test_the_commands_for_a_running_jvm_have_an_end(report, launch, tmp_path):
    rule = """RULE any EVIDENCE '{n}' NEXT 'hot-methods'
              SELECT 'info' AS severity, COUNT(*) AS n FROM ExecutionSample;"""
    (tmp_path / "own.sql").write_text(rule)
    jvm = launch()
    jvm.tell("alpha")
    jvm.await_cpu(1)
    page = report(f"--views={tmp_path}/own.sql", str(jvm.pid))
    assert page.path.read_text().count("The newest data is") == 1
    (command,) = [one for one in page.texts(".finding dd code") if "own.sql" in one]
    assert re.search(r"--from \S+T\S+\+00:00 --to \S+T\S+\+00:00 \d+$", command)
    time.sleep(1.5)
    first = output_of(*shlex.split(command)[1:])
    jvm.await_cpu(1)
    assert output_of(*shlex.split(command)[1:]) == first


@pytest.mark.parametrize("name", ["25-chunks", "hang"])
def test_each_table_shows_the_span_as_its_view_does(name, report, fresh_recording, incidents):
    source = incidents / "hang.jfr" if name == "hang" else fresh_recording(name)
    page = report(source)
    steps = len(page.all(".chart")[0].find_elements("css selector", ".step"))
    page.drag(".chart", *((steps - 3, steps - 2) if name == "hang" else (1, steps - 1)))
    amounts = ("samples", "total", "bytes", "count", "pressure")
    checked = set()
    for card in page.all(".follows"):
        view = card.get_attribute("id").removeprefix("view-")
        rows = answer("view", "--limit=0", *window_of(page), view, source)["rows"]
        for shown, amount, percent in page.rows(f"#view-{view}")[:3]:
            key = next(
                one for one in ("site", "method", "entry", "class", "thread") if one in rows[0]
            )
            column = next(one for one in amounts if one in rows[0])
            spelling = {"blocked-by-site": "{site} on {class}", "slow-io": "{target} from {site}"}
            name_of = spelling.get(view, "{" + key + "}").format_map
            total = sum(row[column] for row in rows if name_of(row) == shown)
            if total == 0:
                continue
            checked.add(view)
            whole = sum(row[column] for row in rows)
            assert float(percent[:-1]) == pytest.approx(100 * total / whole, abs=0.006), view
            assert column == "pressure" or total == amount_of(amount), view
    assert checked >= (
        {"time-by-site", "time-by-entry", "blocked-by-site"}
        if name == "hang"
        else {
            "hot-methods",
            "hot-application-methods",
            "allocating-methods",
            "allocation-by-site",
            "allocation-by-class",
            "allocation-by-thread",
        }
    )


def test_a_span_by_keys_and_its_difference_from_the_time_before(report, browser, tmp_path):
    source = saved(tmp_path, recordings.shop())
    page = report(source)
    browser.execute_script("arguments[0].focus()", page.all(".chart svg")[0])
    page.press(Keys.RIGHT * 10)
    ActionChains(browser).key_down(Keys.SHIFT).send_keys(Keys.END).key_up(Keys.SHIFT).perform()
    assert page.find("chosen").text == "Span: 12:00:20 – 12:00:30"
    ((count,),) = values("query", *window_of(page), "SELECT COUNT(*) FROM ExecutionSample", source)
    assert page.find("detail").text == f"all: {count:,} samples, 100.00%"

    page.find("earlier").click()
    assert (
        page.find("scope").text
        == "Before is 12:00:10 – 12:00:20, and after is 12:00:20 – 12:00:30."
    )
    expected = answer("view", "--from=12:00:20", "--compare=previous", "hot-methods", source)[
        "rows"
    ]
    assert [
        (name, float(old), float(new), "≈" in change)
        for name, old, new, change in page.rows("#view-hot-methods")
    ] == [(row["method"], row["before"], row["after"], row["withinNoise"]) for row in expected]
    page.press(Keys.ESCAPE)
    assert page.rows("#view-hot-methods")[0][1] == "1,202"
    page.drag(".chart", 0, 1)
    assert not page.find("earlier").is_enabled()


def test_a_store_has_a_part_for_each_incident(report, browser, incidents, tmp_path):
    with screen_of(browser, 390):
        page = report(shutil.copytree(incidents / "store", tmp_path / "customer/store"))
        assert sorted(row[2] for row in page.rows("#view-incidents")) == ["monitor", "pool"]
        causes = {"monitor": "auditWhileLocked", "pool": "hoardConnectionForExport"}
        for place in (1, 0):
            button = page.all(".parts button")[place]
            page.click(button)
            page.await_loading()
            cause = causes.pop(re.search(r" (\w+): ", button.text)[1])
            assert cause in page.texts("#finding-1 dd")[0]
            page.click(page.all("#finding-1 .to-stacks")[0])
            assert [cause in name for name, _ in page.frames("match")] == [True]
            assert page.width() <= 390
        assert "customer" not in page.path.read_text() and page.is_quiet()


def test_two_releases(report, fresh_recording, tmp_path):
    (tmp_path / "customer").mkdir()
    before = shutil.copy(fresh_recording("21-g1"), tmp_path / "customer/v1.jfr")
    after = fresh_recording("25-g1")
    page = report("--compare", before, after)
    assert page.find("span").text.endswith("compared with v1.jfr")
    assert len(page.all(".vital-signs .before")) == 5 and "customer" not in page.path.read_text()
    assert page.find("scope").text == "Before is v1.jfr."
    first = answer("view", "--compare", before, "hot-methods", after)["rows"][0]
    name, old, new, _ = page.rows("#view-hot-methods")[0]
    assert (first["method"], first["before"], first["after"]) == (
        name,
        amount_of(old),
        amount_of(new),
    )
    page.find("baseline").click()
    assert page.find("detail").text.endswith("samples, 100.00%") and page.is_quiet()


def test_a_wait_that_a_release_has_cured_on_a_phone(report, browser, tmp_path):
    before = saved(tmp_path, recordings.two_hosts()).rename(tmp_path / "v1.jfr")
    cured = recordings.two_hosts()
    cured.events.clear()
    after = saved(tmp_path, recordings.sample(cured, 5, recordings.stack(recordings.MAIN)))
    rows = answer("view", "--compare", before, "slow-io", after)["rows"]
    with screen_of(browser, 390):
        page = report("--compare", before, after)
        assert [(name, change) for name, _, _, change in page.rows("#view-slow-io")] == [
            (f"{row['target']} from {row['site']}", "-100.00%" + " ≈" * row["withinNoise"])
            for row in rows
        ]
        (box,) = page.all("#view-slow-io .narrowed .rows")
        assert len(rows) == 2 and box.get_property("scrollWidth") == box.get_property("clientWidth")
        assert page.texts("footer .against") == [" --compare v1.jfr"]
