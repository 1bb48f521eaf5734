"""Debian's PostgreSQL, Tomcat, Netty and ZooKeeper, and a server of the JDK's, on loopback."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness.jdks import Jdk, class_path, environment, run
from harness.jvm import Jvm, wait_until

JARS = Path("/usr/share/java")
TOMCAT = Path("/usr/share/tomcat10")
SHOP_LIBRARIES = [
    JARS / f"{one}.jar" for one in ("HikariCP", "postgresql", "slf4j-api", "slf4j-nop")
]
NETTY = [
    JARS / f"{one}.jar"
    for one in ("netty-buffer", "netty-codec", "netty-codec-http", "netty-common", "netty-handler")
    + ("netty-resolver", "netty-transport", "jctools-core")
]
JACKSON = [JARS / f"jackson-{one}.jar" for one in ("core", "databind", "annotations")]
NOBODY = 65534
SERVER_XML = """<Server port="-1"><Service name="Catalina">
<Connector address="127.0.0.1" port="{port}"/>
<Engine name="Catalina" defaultHost="localhost"><Host name="localhost" appBase="webapps"/></Engine>
</Service></Server>"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def files_in(folder: Path, prefix: str = "") -> dict[str, bytes]:
    return {
        f"{prefix}{path.relative_to(folder)}": path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def write_jar(path: Path, files: Mapping[str, bytes], *manifest: str) -> Path:
    with zipfile.ZipFile(path, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "\n".join(["Manifest-Version: 1.0", *manifest, ""]))
        for name, content in files.items():
            jar.writestr(name, content)
    return path


class Database:
    def __init__(self, programs: Path) -> None:
        self.port = free_port()
        self._psql = [str(programs / "psql"), "-qAt", "-v", "ON_ERROR_STOP=1"]
        self._psql.append(f"postgresql://shop@127.0.0.1:{self.port}/postgres")

    def ask(self, sql: str) -> str:
        """Empty if it fails."""
        return run(*self._psql, "-c", sql).stdout.strip()

    @contextlib.contextmanager
    def locked(self, table: str) -> Iterator[None]:
        with subprocess.Popen(
            self._psql, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as session:
            assert session.stdin is not None and session.stdout is not None
            print(f"begin; lock table {table}; select 'locked';", file=session.stdin, flush=True)
            assert session.stdout.readline() == "locked\n"
            yield


@contextlib.contextmanager
def postgresql() -> Iterator[Database]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    # It refuses to run as root.
    user = NOBODY if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        create = [str(programs / "initdb"), "--no-sync", "--auth=trust", "--username=shop", folder]
        subprocess.run(
            create,
            user=user,
            cwd=folder,
            env=environment(),
            check=True,
            capture_output=True,
            timeout=120,
        )
        database = Database(programs)
        serve = [
            "timeout",
            "-s",
            "INT",
            "900",
            str(programs / "postgres"),
            "-D",
            folder,
            "-F",
            "-k",
            "",
        ]
        serve += ["-h", "127.0.0.1", "-p", str(database.port)]
        with subprocess.Popen(
            serve, user=user, cwd=folder, env=environment(), stderr=subprocess.DEVNULL
        ) as server:
            try:
                wait_until(lambda: database.ask("select 1"), "PostgreSQL answers")
                database.ask(
                    "create table product(id int, name text);"
                    "insert into product values (1, 'tea');"
                    "create table orders(id serial, product int)"
                )
                yield database
            finally:
                server.send_signal(signal.SIGINT)


@contextlib.contextmanager
def shop(
    jdk: Jdk, folder: Path, database: Database, options: Sequence[str]
) -> Iterator[tuple[Jvm, int]]:
    """Tomcat with the shop as a WAR. Also gives its port."""
    classes = jdk.classes("shop", [TOMCAT / "lib/servlet-api.jar", *SHOP_LIBRARIES])
    files = files_in(classes, "WEB-INF/classes/")
    files |= {f"WEB-INF/lib/{jar.name}": jar.read_bytes() for jar in SHOP_LIBRARIES}
    port = free_port()
    for name in ("conf", "webapps"):
        (folder / name).mkdir()
    write_jar(folder / "webapps/ROOT.war", files)
    (folder / "conf/server.xml").write_text(SERVER_XML.format(port=port))
    (folder / "conf/catalina.properties").write_text(
        f"common.loader={TOMCAT}/lib/*.jar\ntomcat.util.scan.StandardJarScanFilter.jarsToSkip=*.jar\n"
    )
    options = [*options, f"-Dcatalina.home={TOMCAT}", f"-Dcatalina.base={folder}"]
    options.append(f"-Dshop.database=jdbc:postgresql://127.0.0.1:{database.port}/postgres")
    path = class_path(TOMCAT / "bin/bootstrap.jar", TOMCAT / "bin/tomcat-juli.jar")
    with Jvm(jdk, folder, options, ["org.apache.catalina.startup.Bootstrap"], classes=path) as jvm:
        wait_until(lambda: "Server startup in" in jvm.stderr(), "Tomcat has started")
        yield jvm, port


@contextlib.contextmanager
def gateway(
    jdk: Jdk, folder: Path, backend: str, options: Sequence[str]
) -> Iterator[tuple[Jvm, int]]:
    port = free_port()
    path = class_path(jdk.classes("gateway", NETTY), *NETTY)
    with Jvm(
        jdk, folder, options, ["com.gateway.Gateway", str(port), backend], classes=path
    ) as jvm:
        yield jvm, port


@contextlib.contextmanager
def quotes(
    jdk: Jdk, folder: Path, backend: str, options: Sequence[str]
) -> Iterator[tuple[Jvm, int]]:
    port = free_port()
    program = ["com.quotes.Quotes", str(port), backend]
    with Jvm(jdk, folder, options, program, classes=jdk.classes("quotes")) as jvm:
        yield jvm, port


@contextlib.contextmanager
def zookeeper(
    jdk: Jdk, folder: Path, options: Sequence[str], nodes: int = 1
) -> Iterator[tuple[list[Jvm], int]]:
    """Also gives the port of the first node."""
    peers = "".join(
        f"server.{node}=127.0.0.1:{free_port()}:{free_port()}\n"
        for node in range(nodes)
        if nodes > 1
    )
    main = "quorum.QuorumPeerMain" if peers else "ZooKeeperServerMain"
    path = class_path(JARS / "slf4j-nop.jar", JARS / "zookeeper.jar")
    ports = [free_port() for _ in range(nodes)]
    with contextlib.ExitStack() as stack:
        jvms = []
        for node, port in enumerate(ports):
            (home := folder / f"node-{node}").mkdir()
            (home / "myid").write_text(str(node))
            (home / "zoo.cfg").write_text(
                f"dataDir={home}\nclientPortAddress=127.0.0.1\nclientPort={port}\ntickTime=2000\n"
                f"initLimit=30\nsyncLimit=30\nadmin.enableServer=false\n{peers}"
            )
            program = [f"org.apache.zookeeper.server.{main}", "zoo.cfg"]
            jvms.append(
                stack.enter_context(
                    Jvm(jdk, home, options, program, classes=path, says_ready=False)
                )
            )
        wait_until(lambda: all(map(is_listening, ports)), "ZooKeeper listens")
        yield jvms, ports[0]
