"""The services of the scoreboard, each with its load and the faults that it can be given."""

import contextlib
import functools
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import services
from harness.jdks import Jdk, class_path
from harness.jvm import Jvm, agent_option
from harness.load import Backend, Load, backend, http_client, switch_on, zookeeper_client
from harness.paths import WORKLOADS

REQUESTS_A_SECOND = 60
SLOW_INSERTS = """create function slow() returns trigger language plpgsql as
'begin perform pg_sleep(0.2); return new; end';
create trigger slow before insert on orders for each row execute function slow()"""


@dataclass
class Scene:
    # The first is the one that gets the fault.
    jvms: list[Jvm]
    # Takes a multiple of the usual load.
    set_load: Callable[[int], None]
    begin: Callable[[str], object]
    # Whether its load has been answered.
    has_served: Callable[[], bool] = lambda: True


def under_load(
    stack: contextlib.ExitStack, jvms: list[Jvm], load: Load, begin: Callable[[str], object]
) -> Scene:
    stack.callback(load.stop)

    def set_load(times: int) -> None:
        load.rate = times * REQUESTS_A_SECOND

    return Scene(jvms, set_load, begin, lambda: load.answered > 5 * REQUESTS_A_SECOND)


def spoil_backend(server: Backend, fault: str) -> None:
    server.delay = {"slow-backend": 0.3, "blocking-call": 0.1, "hung-backend": 600}.get(fault, 0)
    server.status = 503 if fault == "retry-storm" else 200


def shop(stack: contextlib.ExitStack, jdk: Jdk, folder: Path, options: list[str]) -> Scene:
    database = stack.enter_context(services.postgresql())
    payments = stack.enter_context(backend())
    (hosts := folder / "hosts").write_text("127.0.0.1 localhost\n")
    options += [f"-Dshop.payments={payments.url}", f"-Djdk.net.hosts.file={hosts}"]
    jvm, port = stack.enter_context(services.shop(jdk, folder, database, options))

    def begin(fault: str) -> None:
        if fault == "table-lock":
            stack.enter_context(database.locked("orders"))
        elif fault == "slow-inserts":
            database.ask(SLOW_INSERTS)
        elif fault == "name-lookup":
            # The JDK's resolver then gets no answer.
            hosts.unlink()
            os.mkfifo(hosts)
        spoil_backend(payments, fault)
        switch_on(port, fault)

    return under_load(stack, [jvm], Load(lambda: http_client(port)), begin)


def with_backend(
    start: Callable[..., contextlib.AbstractContextManager[tuple[Jvm, int]]],
) -> Callable[[contextlib.ExitStack, Jdk, Path, list[str]], Scene]:
    def set_up(stack: contextlib.ExitStack, jdk: Jdk, folder: Path, options: list[str]) -> Scene:
        server = stack.enter_context(backend())
        jvm, port = stack.enter_context(start(jdk, folder, server.url, options))

        def begin(fault: str) -> None:
            spoil_backend(server, fault)
            switch_on(port, fault)

        return under_load(stack, [jvm], Load(lambda: http_client(port)), begin)

    return set_up


def zookeeper(stack: contextlib.ExitStack, jdk: Jdk, folder: Path, options: list[str]) -> Scene:
    jvms, port = stack.enter_context(services.zookeeper(jdk, folder, options, nodes=2))
    sizes = [100]

    def begin(fault: str) -> None:
        if fault == "large-nodes":
            sizes.append(25_000)
        else:
            os.kill(jvms[0].pid, signal.SIGSTOP)
            waking = threading.Timer(12, jvms[0].process.send_signal, [signal.SIGCONT])
            waking.start()
            stack.callback(waking.join)

    return under_load(
        stack, jvms, Load(lambda: zookeeper_client(port, lambda: sizes[-1]), 8), begin
    )


def plain(stack: contextlib.ExitStack, jdk: Jdk, folder: Path, options: list[str]) -> Scene:
    few_descriptors = ["prlimit", "--nofile=256:256"]
    classes = jdk.classes("incidents")
    jvm = stack.enter_context(
        Jvm(jdk, folder, options, ["Incidents"], wrapper=few_descriptors, classes=classes)
    )

    def set_load(times: int) -> None:
        if times:
            jvm.tell("work" if times == 1 else "more-work")

    return Scene([jvm], set_load, jvm.send)


def story(
    name: str, stack: contextlib.ExitStack, jdk: Jdk, folder: Path, options: list[str]
) -> Scene:
    (source,) = (WORKLOADS / "stories" / name).glob("*.java")
    package = source.read_text().partition("\npackage ")[2].partition(";")[0]
    jars = [*services.NETTY, *services.JACKSON]
    path = class_path(jdk.classes(f"stories/{name}", jars), *jars)
    jvm = stack.enter_context(Jvm(jdk, folder, options, [f"{package}.{source.stem}"], classes=path))
    return Scene([jvm], lambda _: None, jvm.send)


SET_UPS = {
    "tomcat": shop,
    "netty": with_backend(services.gateway),
    "virtual": with_backend(services.quotes),
    "zookeeper": zookeeper,
    "plain": plain,
}


@contextlib.contextmanager
def scene(service: str, jdk: Jdk, folder: Path, options: Sequence[str] = ()) -> Iterator[Scene]:
    """With the agent's default options, and a heap that a leak can fill in a minute."""
    with contextlib.ExitStack() as stack:
        set_up = SET_UPS.get(service) or functools.partial(story, service)
        made = set_up(stack, jdk, folder, [agent_option(), "-Xmx256m", *options])
        # One with a fault may not end in an orderly way.
        for jvm in made.jvms:
            stack.callback(jvm.kill)
        yield made
