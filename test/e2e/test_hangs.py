"""threads and blockers name the guilty method of each hang, from every kind of source."""

import pytest

from harness.jvm import wait_until
from harness.paths import BUILD
from support.tools import answer, values

# The state, count and end of the path of those that hang, and the method that holds them up.
HANGS = {
    "pool": ("pool", 24, "borrowConnection", "hoardConnectionForExport"),
    "monitor": ("lock", 6, "post", "auditWhileLocked"),
    "lock": ("lock", 6, "search", "reindexWhileLocked"),
    "future": ("future", 4, "awaitReport", "renderForever"),
    "read-lock": ("lock", 3, "update", "exportUnderReadLock"),
    "reply": ("future", 3, "getReply", None),
    "clinit": ("lock", 8, "lambda$classInit", "loadTariffsFromRegions"),
    "socket-hang": ("io", 16, "awaitBillingReplyForever", None),
    "finalizer": ("sleep", 1, "pause", None),
}


@pytest.fixture
def incident(jdk, launch):
    def begin(fault, *options, agent="sample=100ms", **settings):
        classes = jdk.classes("incidents")
        jvm = launch(*options, agent=agent, program=["Incidents"], classes=classes, **settings)
        jvm.tell(fault)
        return jvm

    return begin


def has_hang(threads, fault):
    state, count, site, _ = HANGS[fault]
    return any(
        (row["state"], row["count"]) == (state, count)
        and site in row["site"]
        and (fault != "finalizer" or "closeCursorOnDeadLink" in str(row["path"]))
        for row in threads
    )


def has_holder(blockers, fault):
    _, count, _, guilty = HANGS[fault]
    return guilty is None or any(
        row["waiters"] == count and guilty in str(row["holderPath"]) for row in blockers
    )


@pytest.mark.parametrize("fault", HANGS)
def test_a_hang_is_shown_live_in_a_dump_and_after_the_death(incident, fault, tmp_path):
    jvm = incident(fault, "-Xcheck:jni")
    wait_until(lambda: has_hang(jvm.rows("threads"), fault), "the hang is shown", 30)
    wait_until(lambda: has_holder(jvm.rows("blockers"), fault), "its cause is shown", 30)
    dump = tmp_path / "dump.txt"
    dump.write_text(jvm.jcmd("Thread.print", "-l"))
    assert (jvm.stderr(), jvm.unexpected_output) == ("", [])
    jvm.kill()
    for source in (dump, next(jvm.folder.glob("20*"))):
        assert has_hang(answer("view", "threads", source)["rows"], fault), source
        assert has_holder(answer("view", "blockers", source)["rows"], fault), source


@pytest.mark.jdks(8)
def test_a_thread_that_was_sampled_before_it_ran_can_hold_a_monitor(incident):
    preload = ["env", f"LD_PRELOAD={BUILD}/test/libslow_start.so"]
    jvm = incident("poison", wrapper=preload, agent="sample=20ms")
    jvm.await_rounds(2)
    (jvm.folder / "slow").touch()
    jvm.tell("monitor")
    wait_until(lambda: has_holder(jvm.rows("blockers"), "monitor"), "its cause is shown", 40)


def test_a_thread_that_was_notified_can_be_in_a_deadlock(incident):
    jvm = incident("notified")

    def cycle():
        return {row["holder"] for row in jvm.rows("blockers") if row["cycle"] and row["certain"]}

    wait_until(lambda: cycle() == {"listener", "notifier"}, "the cycle is shown", 30)


@pytest.mark.jdks(25)
def test_unrelated_waits_are_not_linked(incident):
    jvm = incident("unrelated")
    jvm.await_rounds(20)
    assert [(row["holder"], row["cycle"]) for row in jvm.rows("blockers")] == 2 * [(None, False)]


@pytest.mark.jdks(25)
def test_many_short_waits_for_a_monitor_are_not_one_long_one(incident):
    jvm = incident("contended")
    jvm.await_rounds(40)
    ((sampled,),) = values(
        "query",
        "SELECT MAX(stayed) FROM ThreadSample WHERE eventThread LIKE 'request-%'",
        str(jvm.pid),
    )
    ((exact,),) = values("query", "SELECT MAX(duration) FROM JavaMonitorEnter", str(jvm.pid))
    assert sampled <= exact


@pytest.mark.jdks(25)
def test_a_job_with_the_period_of_the_sampler_gets_its_share(incident):
    jvm = incident("periodic")
    jvm.await_rounds(80)
    query = """SELECT SUM(duration) FILTER (WHERE state = 'sleep') / SUM(duration)
               FROM THREAD_TIME() WHERE pool = 'job-*' GROUP BY thread"""
    shares = [share or 0 for (share,) in values("query", query, str(jvm.pid))]
    assert len(shares) == 4 and all(0.03 < share < 0.6 for share in shares), shares


def test_a_subclass_of_the_application_is_not_read_as_the_jdks_class(incident):
    jvm = incident("odd-code-source", "-Xcheck:jni")
    wait_until(
        lambda: "plugin.Plugin.run()" in [row["site"] for row in jvm.rows("threads")],
        "it is sampled",
    )
    assert (jvm.stderr(), jvm.unexpected_output) == ("", [])


def test_idle_workers_are_no_hang(incident):
    jvm = incident("idle")
    jvm.await_rounds(5)
    threads = {row["pool"]: (row["state"], row["count"]) for row in jvm.rows("threads")}
    assert threads["request-*"] == ("idle", 24)
    assert jvm.rows("blockers") == jvm.rows("blocked-by-site thread=request-*") == []


def test_a_wait_for_a_socket_has_its_peer(incident):
    jvm = incident("socket-hang")
    jvm.await_rounds(5)
    (row,) = (row for row in jvm.rows("slow-io") if row["waiting"])
    assert row["waiting"] == 16 and row["target"].startswith("127.0.0.1:")
    assert "awaitBillingReplyForever" in row["site"]
    assert jvm.rows("threads")[0]["waitingFor"] == f"socket read {row['target']}"


MONITOR_SETTINGS = [
    ("-XX:+UseSerialGC", 8),
    ("-XX:+UseG1GC -XX:-UseCompressedOops", 8),
    ("-XX:+UseZGC", 17),
    ("-XX:+UseShenandoahGC", 17),
    ("-XX:+UseCompactObjectHeaders", 25),
]


@pytest.mark.full
def test_a_monitor_has_its_owner_whatever_the_layout_of_objects(jdk, incident):
    for options in (one.split() for one, since in MONITOR_SETTINGS if jdk.version >= since):
        jvm = incident("monitor", *options)
        jvm.await_rounds(5)
        (row,) = jvm.rows("blockers")
        assert (row["holder"], row["certain"], row["waiters"]) == ("auditor", True, 6), options
        assert row["resource"] in ("monitor of Incidents$Ledger", "monitor"), options
        assert row["resource"] != "monitor" or "ZGC" in options[0], options


@pytest.mark.jdks(21, 25)
def test_virtual_threads_that_wait_for_each_other_are_a_cycle(jdk, incident, tmp_path):
    jvm = incident("vthread-cycle", "-Xcheck:jni")
    cycle = [row for row in jvm.rows("blockers") if row["cycle"]]
    assert {(row["holder"], row["waiter"]) for row in cycle} == {
        ("transfer-1", "transfer-2"),
        ("transfer-2", "transfer-1"),
    }
    assert all("transferInWrongOrder" in str(row["holderPath"]) for row in cycle)
    for form in ("json", "plain"):
        jvm.jcmd("Thread.dump_to_file", f"-format={form}", str(tmp_path / form))
        query = "SELECT state, site FROM THREADS() WHERE virtual"
        assert values("query", query, tmp_path / form) == 2 * [
            ("lock", "Incidents.transferInWrongOrder(...)")
        ]
        assert answer("view", "threads", tmp_path / form)["partial"] == (jdk.version == 21)
    (tmp_path / "jstack").write_text(jvm.ask("Thread.print"))
    assert "uses virtual threads" in str(answer("view", "threads", tmp_path / "jstack")["notes"])


@pytest.mark.jdks(21, 25)
def test_a_pinned_carrier_shows_what_it_carries(incident):
    jvm = incident("pinned")
    jvm.await_rounds(5)
    (row,) = (row for row in jvm.rows("threads") if "fetchRatesWhilePinned" in str(row["path"]))
    assert (row["count"], row["waitingFor"]) == (1, "(pinned)")
    assert values(
        "query", "SELECT carries FROM THREADS() WHERE carries IS NOT NULL", str(jvm.pid)
    ) == [("quote",)]


def test_descriptors_are_counted_by_kind_against_their_limit(incident):
    jvm = incident("descriptors", wrapper=["prlimit", "--nofile=200"], agent="sample=20ms")

    def read():
        return answer("view", "process-resources", next(jvm.folder.glob("20*")))["rows"][0]

    wait_until(lambda: read()["descriptors"] > 190, "it has seen them run out")
    facts = read()
    assert facts["descriptorLimit"] == 200
    assert 100 < facts["files"] < facts["descriptors"] <= 200
    assert facts["commonestPath"] == str(jvm.folder)


def test_waits_that_have_not_ended_count_in_the_steps_in_which_they_happened(incident):
    jvm = incident("monitor")
    wait_until(
        lambda: max([0] + [row["longest"] or 0 for row in jvm.rows("blocked-by-site")]) > 4.2e9,
        "4 s are over",
    )
    (row,) = jvm.rows("blocked-by-site maxage=2s thread=request-*")
    assert (row["waiting"], row["site"]) == (6, "Incidents$Ledger.post()")
    assert row["total"] == pytest.approx(6 * 2e9, rel=0.15)
    (spent,) = (row for row in jvm.rows("time-by-site maxage=2s thread=request-*") if row["lock"])
    assert spent["lock"] == spent["total"] == pytest.approx(6 * 2e9, rel=0.15)
    steps = jvm.rows("timeline")
    assert max(row["blocked"] or 0 for row in steps) == pytest.approx(6 * 2e9, rel=0.01)
    for kind in ("wall", "locks"):
        assert "Incidents$Ledger.post" in jvm.ask(f"JFR.view flame type={kind} format=collapsed")
