"""Loading the agent, its options, and its recording among others."""

import re
import shutil

import pytest

from harness.jdks import run
from harness.jvm import agent_option, wait_until
from harness.paths import AGENT, ROOT
from harness.tables import rows_of
from support.tools import view


def load_late(jvm, options="", library=AGENT):
    """True if the agent took the options. JDK 8's jcmd cannot load agents."""
    if jvm.jdk.version == 8:
        jvm.jcmd("VM.version")
        return jvm.attach("load", str(library), "true", options).split() == ["0", "0"]
    quoted = [f'"{options}"'] if options else []
    return "return code: 0" in jvm.jcmd("JVMTI.agent_load", str(library), *quoted)


def agent_lines(jvm):
    return [line for line in jvm.stderr().split("\n") if line.startswith("jfrview")]


def ticks(jvm):
    return len(rows_of(jvm.jcmd("JFR.view", "test.Tick")))


def test_late_attach_and_loading_again(launch, tmp_path):
    jvm = launch(agent=None)
    assert not load_late(jvm, "maxage")
    assert "'\"maxage=1h\"'" in jvm.stderr()
    assert load_late(jvm, "maxage=5m,maxsize=20m")
    jvm.await_recording()
    assert load_late(jvm)
    assert load_late(jvm, library=shutil.copy(AGENT, tmp_path / "copy.so"))
    jvm.tell("tick 2 late")
    assert ticks(jvm) == 2
    assert re.findall(r"name=.*", jvm.jcmd("JFR.check")) == [
        "name=jfrview maxsize=20.0MB maxage=5m (running)"
    ]
    assert len(agent_lines(jvm)) == 1


@pytest.mark.jdks(11, 25)
def test_late_load_while_the_listener_waits_in_accept(launch):
    jvm = launch("-XX:+StartAttachListener", agent=None)
    jvm.tell(f"load {AGENT}")
    wait_until(lambda: list(jvm.folder.glob("20*")), "the agent records")
    assert "jfrview" in jvm.jcmd("JFR.view")
    jvm.tell("idle")
    assert jvm.unexpected_output == []


def test_given_twice_at_the_start(launch, tmp_path):
    jvm = launch(
        agent_option(), agent_option("maxage=1m", shutil.copy(AGENT, tmp_path / "copy.so"))
    )
    jvm.tell("tick 1 once")
    assert ticks(jvm) == 1
    assert jvm.jcmd("JFR.check").count("name=") == 1
    assert jvm.stderr() == "jfrview: the agent is already loaded, so 'maxage=1m' is ignored\n"


def test_its_recording_is_an_ordinary_one(launch, tmp_path):
    jvm = launch()
    jvm.tell("tick 4 saved")
    assert "name=jfrview maxsize=250.0MB maxage=1h (running)" in jvm.jcmd("JFR.check")
    jvm.jcmd("JFR.dump", "name=jfrview", f"filename={tmp_path}/dump.jfr")
    assert len(rows_of(view("Tick", tmp_path / "dump.jfr"))) == 4
    assert "Stopped" in jvm.jcmd("JFR.stop", "name=jfrview")
    assert f"Start one with: jcmd {jvm.pid} JFR.start" in jvm.jcmd("JFR.view", "hot-methods")
    jvm.jcmd("JFR.start")
    jvm.tell("tick 1 again")
    assert ticks(jvm) == 1


def test_record_false_only_reads(launch):
    jvm = launch(agent="record=false", recording=False)
    assert "Error: no recording is being written to disk" in jvm.jcmd("JFR.view", "hot-methods")
    jvm.jcmd("JFR.start", "name=memory", "disk=false")
    assert "Error: no recording is being written to disk" in jvm.ask("JFR.view hot-methods")
    assert list(jvm.folder.glob("20*/*")) == []
    jvm.jcmd("JFR.start", "name=theirs", "maxage=7m")
    jvm.tell("tick 2 theirs")
    before = jvm.ask("JFR.check verbose=true")
    assert ticks(jvm) == 2
    assert jvm.ask("JFR.check verbose=true") == before
    assert "jfrview" not in before


def test_beside_a_recording_from_the_command_line(launch):
    jvm = launch("-XX:StartFlightRecording=name=theirs", agent="stackdepth=9,repository=elsewhere")
    jvm.tell("tick 2 both")
    assert ticks(jvm) == 2
    assert re.findall(r"name=(\w+).*\(running\)", jvm.jcmd("JFR.check")) == ["theirs", "jfrview"]
    assert "repository and stackdepth are ignored" in jvm.stderr()
    assert not (jvm.folder / "elsewhere").exists()


def test_options_reach_the_recorder(launch, tmp_path):
    views = tmp_path / "my views.sql"
    views.write_text("VIEW hot-methods SELECT SUM(number) AS total FROM Tick")
    repository, keep = tmp_path / "the repository", tmp_path / "kept" / "here"
    options = f"settings=profile,maxage=0,maxsize=0,stackdepth=2,repository={repository}"
    jvm = launch(agent=f"{options},views={views},keep={keep}")
    jvm.tell("tick 4 a", "values", "rotate", "rotate", "rotate")
    assert rows_of(jvm.jcmd("JFR.view", "hot-methods")) == [{"total": "10"}]
    assert list(repository.glob("*/*.jfr"))
    assert "name=jfrview (running)" in jvm.ask("JFR.check")
    assert "period=10 ms" in jvm.ask("JFR.check verbose=true")
    stacks = jvm.ask("JFR.view Values cell-height=9 width=400")
    assert "Puppet.obey" in stacks
    assert "Puppet.main" not in stacks
    assert (jvm.stop(), jvm.stderr()) == (143, "")
    (kept,) = keep.iterdir()
    assert len(rows_of(view("Tick", kept))) == 4


def test_bad_options_are_reported_and_the_rest_count(launch):
    jvm = launch(agent="maxgae=1m,maxsize=lots,record,views=absent.sql,maxage=3m")
    assert "maxsize=250.0MB maxage=3m (running)" in jvm.jcmd("JFR.check")
    expected = [
        "Did you mean 'maxage'?",
        "'maxsize' cannot be 'lots'",
        "'record' has no value",
        "absent.sql",
    ]
    for line, part in zip(agent_lines(jvm), expected, strict=True):
        assert part in line


def test_a_recording_that_cannot_start_says_why(launch):
    jvm = launch(agent="settings=absent.jfc,log=agent.log", recording=False)
    reply = jvm.jcmd("JFR.view", "hot-methods")
    assert "JFR.start" in reply
    assert "absent.jfc" in reply
    assert re.fullmatch(
        r"jfrview: no recording was started: .*absent\.jfc.*\n",
        (jvm.folder / "agent.log").read_text(),
    )
    assert jvm.stderr() == ""


@pytest.mark.jdks(17)
def test_a_request_stops_at_its_limits(launch):
    assert "the agent option timeout" in launch(agent="timeout=1us").ask("JFR.view types")
    jvm = launch(agent="memory=24m")
    jvm.tell("tick 200000 many")
    reply = jvm.ask("JFR.view Tick")
    assert "needs more than 24 MB, the limit set by the agent option memory" in reply
    assert " Tick (200000)" in jvm.ask("JFR.view types")


@pytest.mark.jdks(11, 25)
def test_the_application_runs_without_the_module(jdk):
    options = ["--limit-modules", "java.base", agent_option(), "-cp", jdk.classes()]
    result = run(jdk.tool("java"), *options, "Brief", "1500", "5")
    assert (result.returncode, result.stdout) == (5, "")
    assert re.fullmatch(r"jfrview: no recording was started: .*module jdk\.jfr.*\n", result.stderr)


@pytest.mark.jdks(11, 25)
def test_it_records_with_no_module_but_that(launch):
    jvm = launch("--limit-modules", "jdk.jfr", program=["Faults", "hold", "1"], recording=False)
    jvm.await_recording_quietly()
    assert re.search("rules (were|could not be) checked", jvm.ask("JFR.view triage"))
    assert jvm.stderr() == ""


@pytest.mark.jdks(11, 17, 21, 25)
def test_nothing_is_printed_with_logging_disabled(launch):
    # Under that option JDK 17 prints the arguments of any of its JFR commands, JFR.check too.
    jvm = launch("-Xlog:disable", recording=False)
    jvm.await_recording_quietly()
    jvm.ask("JFR.view triage")
    jvm.stop()
    assert (jvm.unexpected_output, jvm.process.stdout.read(), jvm.stderr()) == ([], b"", "")


@pytest.mark.jdks(8, 25)
def test_paths_with_any_characters(launch, tmp_path):
    base, keep = tmp_path / "gr\u00fc\u00dfe", tmp_path / "\U0001f600"
    jvm = launch(agent=f"repository={base},keep={keep}")
    jvm.tell("tick 1 far")
    assert len(list(base.glob("20*"))) == 1
    assert (jvm.stop(), jvm.stderr()) == (143, "")
    assert len(rows_of(view("Tick", keep))) == 1
    assert "past U+FFFF" in launch(agent=f"repository={keep}").stderr()


@pytest.mark.jdks(17, 25)
def test_the_recorders_classes_are_initialised_in_the_order_of_the_jdks_commands(launch):
    """In another, a JFR.check during the start can deadlock with the agent."""
    jvm = launch("-Xlog:class+init=info:file=init.log", recording=False)
    jvm.await_recording_quietly()
    log = (jvm.folder / "init.log").read_text()
    order = re.findall(r"Initializing 'jdk/jfr/internal/(JVMSupport|JVM|Options)'", log)
    assert order == ["JVMSupport", "JVM", "Options"]


@pytest.mark.jdks(17, 25)
def test_hotspot_refuses_to_archive_classes_as_the_manual_says(jdk, tmp_path):
    words = [f"-XX:ArchiveClassesAtExit={tmp_path}/app.jsa", agent_option(), "-version"]
    result = run(jdk.tool("java"), *words)
    quote = "CDS dumping does not support native JVMTI agent"
    assert result.returncode == 1
    assert quote in (ROOT / "docs/troubleshooting.md").read_text()
    assert quote in result.stdout + result.stderr
