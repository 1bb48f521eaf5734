"""The disk guard needs nothing from Java."""

import pytest

from harness.jvm import wait_until

MB = 1 << 20


@pytest.mark.jdks(8, 25)
def test_the_open_chunk_keeps_its_reserve_while_the_recorder_is_stuck(launch, jdk):
    opens = [] if jdk.version == 8 else ["--add-opens=jdk.jfr/jdk.jfr=ALL-UNNAMED"]
    jvm = launch(*opens, agent="rotate=1h")
    jvm.tell("tick 1 first", "rotate", "seize")
    wait_until(lambda: jvm.status()["recording"] == "unknown", "the agent's Java thread is stuck")

    def open_chunk():
        return max((path.stat() for path in jvm.folder.glob("20*/20*")), key=lambda s: s.st_size)

    def has_outgrown_its_first_reserve():
        jvm.tell(f"tick 10 {'x' * 150_000}")
        return open_chunk().st_size > 15 * MB

    wait_until(has_outgrown_its_first_reserve, "the chunk has grown")
    wait_until(
        lambda: (chunk := open_chunk()).st_blocks * 512 > chunk.st_size + 10 * MB,
        "the reserve is topped up",
    )
    assert jvm.status()["recording"] == "unknown"
    jvm.kill()
