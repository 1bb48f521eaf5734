"""Software that we did not write, and the ways in which programs are packaged."""

import concurrent.futures
import http.client
import re
import zipfile

import pytest

from harness.jdks import class_path
from harness.jvm import agent_option, wait_until
from harness.services import JARS, files_in, postgresql, shop, write_jar, zookeeper
from support.tools import answer

QUICK = "-XX:TieredStopAtLevel=1"


def get(port, path):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("GET", path)
    return connection.getresponse().read().decode()


@pytest.mark.jdks(11, 17, 21, 25)
def test_one_request_shows_an_outage_of_tomcat_while_it_lasts(jdk, tmp_path):
    with (
        postgresql() as database,
        shop(jdk, tmp_path, database, [QUICK, agent_option()]) as (jvm, port),
        concurrent.futures.ThreadPoolExecutor(34) as clients,
    ):
        jvm.await_recording()
        assert (get(port, "/product"), get(port, "/checkout")) == ("tea", "1")
        jvm.await_rounds(2)
        assert jvm.rows("blockers") == []
        with database.locked("orders"):
            replies = [clients.submit(get, port, "/checkout") for _ in range(4)]
            waiting = "select count(*) from pg_locks where not granted"
            wait_until(lambda: database.ask(waiting) == "4", "all connections are stuck")
            replies += [clients.submit(get, port, "/product") for _ in range(30)]
            wait_until(
                lambda: jvm.ask("Thread.print").count("ConcurrentBag.borrow") == 30, "all wait"
            )
            jvm.await_rounds(3)

            screen = jvm.jcmd("JFR.view", "threads")
            pool = r"30 pool .*Database\.connect.*\n.*ProductDao\.find > Database\.connect > Hikari"
            assert re.search(pool, screen), screen
            assert re.search(
                r" 4 io .*OrderDao\.place.*\n.*Shop\.doGet > OrderDao\.place > Hikari", screen
            ), screen
            assert f"127.0.0.1:{database.port}" in screen and "HikariPool" in screen, screen
            assert len(screen.splitlines()) <= 24, screen

            assert jvm.status()["app"] == "com.shop.*, from WEB-INF/classes"
            tree = [
                (row["holders"], row["waiters"], row["waiterPath"][-1])
                for row in jvm.rows("blockers")
            ]
            assert tree == [
                (0, 4, "com.shop.OrderDao.place(int)"),
                (4, 30, "com.shop.Database.connect()"),
            ]
            assert jvm.rows("blocked-by-site")[0]["waiting"] == 30
            assert jvm.rows("slow-io")[0]["waiting"] == 4
            assert jvm.rows("time-by-entry")[0]["entry"].startswith("com.shop.Shop.doGet")
        assert [reply.result() for reply in replies] == 4 * ["1"] + 30 * ["tea"]
        wait_until(lambda: jvm.rows("blockers") == [], "the outage is over")


@pytest.mark.jdks(11, 25)
def test_zookeeper_is_the_own_code_of_zookeeper_and_is_idle(jdk, tmp_path):
    with zookeeper(jdk, tmp_path, [QUICK, agent_option("sample=200ms")]) as ([jvm], _):
        jvm.await_recording()
        jvm.await_rounds(10)
        assert jvm.status()["app"] == "org.apache.zookeeper.*, from the main class"
        assert jvm.rows("blockers") == []
        assert {row["state"] for row in jvm.rows("threads")} <= {"idle", "running", "sleep"}


def package(jdk, form, folder):
    """The class path of the program, whose libraries are io.obscure and SLF4J."""
    slf4j = JARS / "slf4j-api.jar"
    files = files_in(jdk.classes("packaged", [slf4j]))
    own = {name: data for name, data in files.items() if name.startswith("com/")}
    library = write_jar(
        folder / "rpc.jar", {name: files[name] for name in files.keys() - own.keys()}
    )
    if form == "fat jar":
        with zipfile.ZipFile(slf4j) as jar:
            files |= {name: jar.read(name) for name in jar.namelist() if name.startswith("org/")}
        return write_jar(folder / "all.jar", files, "Main-Class: com.acme.billing.Billing")
    if form == "jars":
        return class_path(write_jar(folder / "billing.jar", own), library, slf4j)
    zipfile.ZipFile(write_jar(folder / "billing.jar", own)).extractall(folder / "classes")
    return class_path(folder / "classes", library, slf4j)


def place_of_charger(rows):
    (row,) = (row for row in rows if row["pool"] == "charger")
    return [name.partition("(")[0] for name in [*row["path"], row["call"]]]


OWN_PLACE = [
    "com.acme.billing.Billing.charge",
    "com.acme.common.Retry.twice",
    "io.obscure.rpc.Channel.call",
]


@pytest.mark.parametrize("form", ["fat jar", "jars", "folder"])
def test_own_code_is_inferred(jdk, launch, form, tmp_path):
    path = package(jdk, form, tmp_path)
    program = ["-jar", path] if form == "fat jar" else ["com.acme.billing.Billing"]
    jvm = launch(program=program, classes=path)
    assert place_of_charger(jvm.rows("threads")) == OWN_PLACE
    jvm.kill()
    assert (
        place_of_charger(answer("view", "threads", next(jvm.folder.glob("20*")))["rows"])
        == OWN_PLACE
    )


@pytest.mark.jdks(25)
def test_the_option_app_overrides_the_inference_and_the_request_overrides_that(
    jdk, launch, tmp_path
):
    path = package(jdk, "jars", tmp_path)
    jvm = launch(
        agent="app=com.acme.billing,org.none", program=["com.acme.billing.Billing"], classes=path
    )
    assert place_of_charger(jvm.rows("threads")) == OWN_PLACE[:2]
    assert place_of_charger(jvm.rows("threads app=com.acme.common.*")) == OWN_PLACE[1:]
