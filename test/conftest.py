import contextlib
import fcntl
import itertools
import os

import pytest

from harness.jdks import VERSIONS
from harness.jvm import Jvm, agent_option
from support import fresh
from support.browser import start_browser
from support.tools import require_jdk

# The oldest and the newest, between which most differences lie.
USUAL_VERSIONS = (8, 25)


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="all five JDKs, and the packages")


def versions_to_run(config, versions):
    """A test that is for neither of the usual JDKs still runs, on the first of its own."""
    if config.getoption("full"):
        return versions
    return [one for one in versions if one in USUAL_VERSIONS] or versions[:1]


def pytest_collection_modifyitems(config, items):
    if not config.getoption("full"):
        config.hook.pytest_deselected(
            items=[one for one in items if one.get_closest_marker("full")]
        )
        items[:] = [one for one in items if not one.get_closest_marker("full")]


def pytest_generate_tests(metafunc):
    """A test that takes `jdk` is for all five, or for those that @pytest.mark.jdks names."""
    if "jdk" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("jdks")
        # Tests that share a JVM or a recording stay in one process.
        shares = {"puppet", "recording"} & set(metafunc.fixturenames)
        cases = [
            pytest.param(
                version,
                id=f"jdk{version}",
                marks=[pytest.mark.xdist_group(f"{metafunc.module.__name__}{version}")]
                if shares
                else [],
            )
            for version in versions_to_run(metafunc.config, marker.args if marker else VERSIONS)
        ]
        metafunc.parametrize("jdk", cases, indirect=True, scope="module")


def pytest_configure(config):
    config.addinivalue_line("markers", "jdks(*versions): the JDKs that a test is for")
    config.addinivalue_line("markers", "full: runs only with --full")
    config.addinivalue_line("markers", "alone: needs the processors, so scripts/test runs it last")


@pytest.fixture(scope="module")
def jdk(request):
    return require_jdk(request.param)


@pytest.fixture
def launch(jdk, tmp_path):
    """Starts JVMs that end with the test. `agent` is the agent's options, or None for no agent."""
    numbers = itertools.count()
    with contextlib.ExitStack() as stack:

        def start(*options, agent="", recording=True, **settings):
            folder = tmp_path / f"jvm{next(numbers)}"
            folder.mkdir()
            options = [*options] if agent is None else [agent_option(agent), *options]
            # The optimising compiler only takes time in JVMs that live for seconds.
            options = ["-XX:TieredStopAtLevel=1", *options]
            jvm = stack.enter_context(Jvm(jdk, folder, options, **settings))
            if agent is not None and recording:
                jvm.await_recording()
            return jvm

        yield start


@pytest.fixture(scope="module")
def puppet(jdk, tmp_path_factory):
    """One JVM with the agent, for the tests of a module that only ask it."""
    with Jvm(jdk, tmp_path_factory.mktemp("puppet"), [agent_option(), "-Xcheck:jni"]) as jvm:
        jvm.await_recording()
        jvm.tell("tick 3 hello")
        yield jvm
        assert (jvm.stop(), jvm.stderr()) == (143, "")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_browser(tmp_path_factory.mktemp("browser")) as chrome:
        yield chrome


@pytest.fixture
def fresh_recording(tmp_path_factory):
    """Gives a recording of support/fresh.py, which is made once for all test processes."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder

    def get(name):
        with open(folder / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            path = folder / f"{name}.jfr"
            return path if path.exists() and path.stat().st_size else fresh.make(name, folder)

    return get
