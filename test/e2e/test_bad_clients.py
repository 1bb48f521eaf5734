"""No client of the agent's commands holds up another, or HotSpot's."""

import concurrent.futures
import contextlib
import re
import time

import pytest

from harness.jvm import attach_request, read_all, wait_until
from harness.soak import soak
from support.tools import view


def assert_others_are_served(jvm):
    assert " Tick (3)" in jvm.ask("JFR.view types")
    assert "JDK" in jvm.ask("VM.version")


def agent_memory(jvm):
    return jvm.status()["memory"]


@contextlib.contextmanager
def clients(jvm, count, request):
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(jvm.connect()) for _ in range(count)]
        for connection in connections:
            with contextlib.suppress(BrokenPipeError):
                connection.sendall(request)
        yield connections


@pytest.mark.parametrize(
    "start", [b"", b"1\0jcmd\0JFR.view hot", b"2\x00999999\0jcmd\0JFR.view "], ids=repr
)
def test_many_that_never_finish_their_request(puppet, start):
    with clients(puppet, 100, start):
        assert_others_are_served(puppet)


def test_fifty_at_once(puppet):
    with concurrent.futures.ThreadPoolExecutor(50) as pool:
        replies = pool.map(
            puppet.ask, [f"JFR.query format=csv SELECT COUNT(*) + {n} FROM Tick" for n in range(50)]
        )
        assert [int(reply.split()[-1]) for reply in replies] == list(range(3, 53))


@pytest.mark.jdks(8, 25)
def test_many_that_never_read_take_bounded_memory(puppet):
    before = agent_memory(puppet)
    with contextlib.ExitStack() as stack:
        for _ in range(70):
            (connection,) = stack.enter_context(
                clients(
                    puppet, 1, attach_request("jcmd", "JFR.view ActiveSetting width=2000 limit=300")
                )
            )
            assert connection.recv(3) == b"0\n\n"
        assert_others_are_served(puppet)
        wait_until(lambda: agent_memory(puppet) - before < 34 << 20, "old replies are dropped")
        assert "\nTimespan: " in read_all(connection)
    wait_until(lambda: agent_memory(puppet) - before < 1 << 20, "the memory is back")


@pytest.mark.jdks(25)
def test_one_that_never_reads_the_reply_of_the_jdk(launch):
    puppet = launch()
    puppet.tell("tick 3 a", "threads 600")
    # The JDK's window ends a second ago.
    time.sleep(1.5)
    with clients(
        puppet, 1, attach_request("jcmd", "JFR.view ThreadStart width=2000 engine=jdk")
    ) as (connection,):
        connection.recv(1)
        assert_others_are_served(puppet)
        assert len(read_all(connection)) > 1 << 20


@pytest.mark.jdks(17)
def test_a_request_stops_when_its_client_leaves(launch):
    jvm = launch(agent="timeout=0,memory=0")
    jvm.tell("tick 3000 a")
    costly = " OR ".join(f"a.text || b.text LIKE '%{n}'" for n in range(25))
    endless = (
        f"JFR.query SELECT COUNT(*) FROM Tick AS a JOIN Tick AS b ON a.text = b.text WHERE {costly}"
    )
    with clients(jvm, 1, attach_request("jcmd", endless)):
        wait_until(lambda: agent_memory(jvm) > 50 << 20, "it is at work")
    wait_until(lambda: agent_memory(jvm) < 5 << 20, "it has stopped", seconds=10)


def test_no_request_names_a_path(puppet, tmp_path):
    for option in ("views", "output", "filename", "log", "keep"):
        assert puppet.ask(f"JFR.view gc {option}={tmp_path}/file").startswith(
            "Error: unknown option"
        )
    assert "Only the jfrview tool" in puppet.ask(f"JFR.view gc compare={tmp_path}/file")
    puppet.attach("jfrview", "look", "record", f"keep={tmp_path}")
    assert list(tmp_path.iterdir()) == []


def test_status(puppet):
    text = puppet.jcmd("JFR.view", "status")
    assert re.search(r"Version: \d.*Recording: running.*Data To: \d.*Degraded: nothing", text, re.S)
    assert f"Repository: {next(puppet.folder.glob('20*'))}\n" in text
    assert "Recording: running" in view("status", str(puppet.pid))


@pytest.mark.jdks(17)
def test_a_short_soak(jdk):
    """scripts/stress soak runs 10,000 requests."""
    assert "300 requests" in soak(jdk, 300, seed=2)
