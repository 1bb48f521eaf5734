"""The manual: its examples run, its tables are current, and its links and quotes are real."""

import contextlib
import re
import shutil
import subprocess
import time

import pytest

from harness.history import DAY, HOUR, Store, busy_minute
from harness.jdks import environment, run
from harness.jvm import wait_until
from harness.paths import BUILD, ROOT, TOOL
from support.recordings import shop
from support.terminal import Terminal
from support.tools import answer, command_helps, output_of, saved

PAGES = [ROOT / name for name in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")]
PAGES += sorted((ROOT / "docs").glob("*.md"))


def blocks(language):
    text = "".join(page.read_text() for page in PAGES)
    found = re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S)
    return [block for name, block in found if name == language]


@pytest.mark.parametrize("name", ["views.md", "triage.md"])
def test_generated_tables_are_current(name, tmp_path):
    shutil.copy(ROOT / "docs" / name, tmp_path)
    assert run(BUILD / "write_manual", "update", tmp_path / name).returncode == 0
    assert (tmp_path / name).read_text() == (ROOT / "docs" / name).read_text(), (
        "run: cmake --build build --target update_docs"
    )


def test_each_request_and_agent_option_is_described():
    helps = command_helps()
    options = re.findall(r"^  (?:--)?([a-z-]+)[ =]", helps["view"].partition("Views")[0], re.M)
    options += re.findall(r"^  ([a-z]+)=", helps["attach"], re.M)
    page = (ROOT / "docs/options.md").read_text()
    assert len(options) > 25
    assert [option for option in options if f"`{option}`" not in page] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    assert page.name == "README.md" or page.name in PAGES[0].read_text()


def test_troubleshooting_quotes_real_messages():
    folders = "agent tool protocol views query store writer parser base".split()
    source = "".join(path.read_text() for one in folders for path in (ROOT / one).rglob("*.cpp"))
    source = re.sub(r'"\s+"', "", source)
    ours = (ROOT / "docs/troubleshooting.md").read_text().partition("## From the JDK")[0]
    quotes = re.findall(r"`([^`]+)`", "".join(re.findall(r"^\|([^|]+)\|", ours, re.M)))
    assert len(quotes) > 30
    assert [part for one in quotes for part in one.split("...") if part.strip() not in source] == []


def test_view_files_load_and_run(tmp_path):
    (tmp_path / "views.sql").write_text("".join(blocks("sql")))
    source, views = saved(tmp_path, shop()), f"--views={tmp_path}/views.sql"
    names = re.findall(r"^VIEW (\S+)", "".join(blocks("sql")), re.M)
    assert len(names) >= 2
    for name in [*names, "triage"]:
        assert answer("view", views, name, source)["view"] == name


def example_commands(jvm):
    text = "".join([*blocks(""), *command_helps().values(), jvm.jcmd("help", "JFR.view")])
    lines = re.findall(r"^(?:  |\$ )?((?:jfrview|jcmd) .*)$", text, re.M)
    return sorted({line.partition("  #")[0].strip() for line in lines if "]..." not in line})


def for_here_and_now(command, jvm, folder):
    """Names and times that the reader would put in, and none of the reader's other programs."""
    if "follow" in command:
        command = command.replace("4711", "app.jfr")
    if "previous" in command:
        command = re.sub(r"(maxage[ =])\w+", r"\g<1>1s", command)
    for pattern, text in {
        r"incidents /var/lib/app/jfr": f"incidents {folder.parent}/store",
        r"/tmp/\S+_4711|/var/lib/app/jfr": str(jvm.folder),
        r"/var/log/app": str(folder),
        r"\b4711\b|\bPID\b|\$!| all$|'name:.*'": f" {jvm.pid}",
        r"(from[ =])[\d:]+": r"\g<1>-1s",
        r"(to[ =])[\d:]+": r"\g<1>-0s",
        r"\| (jq|flamegraph.pl).*": "",
    }.items():
        command = re.sub(pattern, text, command)
    return command


@pytest.mark.jdks(25)
def test_example_commands_run(jdk, launch, tmp_path):
    now = int(time.time()) // HOUR * HOUR
    days = Store(tmp_path / "store").jvm(now - 3 * DAY).minutes(now - 3 * DAY, now, busy_minute)
    jvm = launch(agent=f"settings=profile,service=shop,store={days.write()}")
    jvm.tell("alpha", "rotate", "tick 3 hello", "rotate")
    age = ["query", "SELECT WINDOW_LENGTH() AS n, COUNT(*) FROM CPULoad", str(jvm.pid)]
    wait_until(lambda: answer(*age)["rows"][0]["n"] > 4e9, "there are two windows to compare")
    output_of("assemble", str(jvm.pid), tmp_path / "app.jfr")
    path = f"{TOOL.parent}:{jdk.tool('jcmd').parent}:{environment()['PATH']}"
    commands, failures = example_commands(jvm), []
    assert len(commands) > 70
    for number, command in enumerate(commands):
        folder = tmp_path / str(number)
        (folder / "parts").mkdir(parents=True)
        target = launch(agent=None) if " attach " in command else jvm
        line = for_here_and_now(command, target, folder)
        for name in ("app.jfr", "app.jfr.gz", "today.jfr", "yesterday.jfr"):
            if " assemble " not in command:
                (folder / name).symlink_to(tmp_path / "app.jfr")
        if " watch" in command:
            with contextlib.closing(Terminal("sh", "-c", f"exec {line}", PATH=path)) as terminal:
                terminal.shows("Running JVMs" if line.endswith("watch") else "Heap after GC")
            continue
        if " serve " in command:
            line = line.replace("serve", "serve --listen 0") if "--listen" not in line else line
            server = Terminal("sh", "-c", f"exec {line}", folder=folder, PATH=path)
            with contextlib.closing(server):
                server.shows("Serving ")
            continue
        result = subprocess.run(
            ["sh", "-c", line],
            cwd=folder,
            env=environment(PATH=path),
            input=b"",
            capture_output=True,
            timeout=60,
        )
        is_found = result.returncode == 3 and "--fail-on" in command
        if (result.returncode != 0 and not is_found) or b"\nError: " in result.stdout[:100]:
            failures.append((command, result.stderr[-300:], result.stdout[:300]))
    assert failures == []
