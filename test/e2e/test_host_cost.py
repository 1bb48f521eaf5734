"""What a request takes of its JVM, where that can be counted rather than timed."""

import os
import time
from pathlib import Path

import pytest


@pytest.mark.jdks(17, 21, 25)
def test_a_request_takes_next_to_no_java_heap(puppet):
    # The first flush after a new event class describes all classes anew, whoever asks for it.
    time.sleep(2.5)
    for _ in range(3):
        assert 0 < puppet.allocated_by("JFR.view hot-methods") < 16_000


@pytest.mark.jdks(8, 25)
def test_only_requests_and_the_watcher_have_a_low_priority(puppet):
    puppet.ask("JFR.view gc")
    lowered = {
        (task / "comm").read_text().strip(): os.getpriority(os.PRIO_PROCESS, int(task.name))
        - os.getpriority(os.PRIO_PROCESS, puppet.pid)
        for task in Path(f"/proc/{puppet.pid}/task").iterdir()
        if task.exists() and (task / "comm").read_text().startswith("jfrview")
    }
    assert lowered == {
        "jfrview-sampler": 0,
        "jfrview-worker": 2,
        "jfrview-watcher": 2,
        "jfrview-router": 0,
        "jfrview-light": 0,
        "jfrview-java": 0,
        "jfrview-disk": 0,
    }
