"""`jfrview serve`, on loopback."""

import contextlib
import http.client
import re
import socket
import subprocess

from harness.jdks import environment
from harness.paths import TOOL


class Server:
    def __init__(self, first_line):
        self.address = re.fullmatch(
            r"Serving (?:http://|/metrics on )(.*?)(/metrics)?\n", first_line
        )[1]

    def connect(self):
        if self.address.startswith("unix:"):
            connection = socket.socket(socket.AF_UNIX)
            connection.connect(self.address.removeprefix("unix:"))
        else:
            connection = socket.create_connection(("127.0.0.1", int(self.address.split(":")[1])))
        connection.settimeout(60)
        return connection

    def send(self, request):
        """The status and the body."""
        with self.connect() as connection:
            connection.sendall(request)
            reply = http.client.HTTPResponse(connection)
            reply.begin()
            return reply.status, reply.read()

    def get(self, path, host="localhost"):
        return self.send(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())


@contextlib.contextmanager
def serving(*words, listen="127.0.0.1:0", wrapper=()):
    command = [*wrapper, "timeout", "300", TOOL, "serve", f"--listen={listen}", *words]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment())
    try:
        server = Server(process.stderr.readline())
        server.process = process
        yield server
    finally:
        process.terminate()
        process.wait()


def series_of(text):
    """By the name and the labels, as they are written."""
    lines = [line.rpartition(" ") for line in text.splitlines() if not line.startswith("#")]
    assert len({name for name, _, _ in lines}) == len(lines)
    return {name: float(value) for name, _, value in lines}
