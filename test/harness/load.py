"""A bounded load for the services, and a backend that can turn slow, all on loopback."""

import contextlib
import http.client
import http.server
import itertools
import random
import socket
import struct
import threading
from collections.abc import Callable, Iterator

CLIENTS = 32
# Each call is one request, with its number. It is made anew after a failure.
Client = Callable[[int], None]


class Load:
    """Clients that together send `rate` requests a second, as long as they get answers."""

    def __init__(self, connect: Callable[[], Client], clients: int = CLIENTS) -> None:
        self.rate = 0.0
        self.answered = 0
        self._numbers = itertools.count()
        self._stopped = threading.Event()
        for _ in range(clients):
            threading.Thread(target=self._send, args=(connect, clients), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _send(self, connect: Callable[[], Client], clients: int) -> None:
        client = None
        while not self._stopped.wait(random.uniform(0, 2) * clients / (self.rate or 100)):
            if not self.rate:
                continue
            try:
                client = client or connect()
                client(next(self._numbers))
                self.answered += 1
            except (OSError, http.client.HTTPException):
                client = None


def http_client(port: int) -> Client:
    paths = ["/product", "/checkout", "/search?17", "/pay", "/stock"]
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)

    def send(number: int) -> None:
        connection.request("GET", paths[number % len(paths)])
        connection.getresponse().read()

    return send


def switch_on(port: int, fault: str) -> None:
    with contextlib.closing(
        http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    ) as connection:
        connection.request("GET", f"/fault?{fault}")
        connection.getresponse().read()


def zookeeper_client(port: int, size: Callable[[], int]) -> Client:
    """Creates a node, reads it, and deletes it. It keeps those of a size above 100 bytes."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=120)
    replies = connection.makefile("rb")

    def counted(data: bytes) -> bytes:
        return struct.pack(">i", len(data)) + data

    def call(request: bytes) -> None:
        connection.sendall(counted(request))
        length = replies.read(4)
        if len(length) < 4:
            raise ConnectionError("ZooKeeper has closed the connection")
        replies.read(int.from_bytes(length, "big"))

    call(struct.pack(">iqiq", 0, 0, 40_000, 0) + counted(bytes(16)) + b"\0")
    anyone = struct.pack(">ii", 1, 31) + counted(b"world") + counted(b"anyone")

    def send(number: int) -> None:
        path, data = counted(b"/node-%d" % number), bytes(size())
        call(struct.pack(">ii", 1, 1) + path + counted(data) + anyone + bytes(4))
        call(struct.pack(">ii", 2, 4) + path + b"\0")
        if len(data) <= 100:
            call(struct.pack(">ii", 3, 2) + path + struct.pack(">i", -1))

    return send


class Backend(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Answer)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.delay = 0.0
        self.status = 200
        self.closed = threading.Event()

    def handle_error(self, *_: object) -> None:
        """A client has been killed."""


class Answer(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Backend

    def do_GET(self) -> None:
        self.server.closed.wait(self.server.delay)
        self.wfile.write(b"HTTP/1.1 %d -\r\nContent-Length: 0\r\n\r\n" % self.server.status)


@contextlib.contextmanager
def backend() -> Iterator[Backend]:
    with Backend() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.closed.set()
            server.shutdown()
