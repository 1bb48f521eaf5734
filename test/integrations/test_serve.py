"""The HTTP server: what it refuses, its bounds, and its profiles."""

import contextlib
import gzip
import re
import socket
import stat
import time

import pytest

from harness.jdks import run
from support.recordings import shop
from support.server import series_of, serving
from support.tools import jfrview, output_of, saved, values

GET = b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def source(tmp_path):
    return saved(tmp_path, shop())


@pytest.fixture
def server(source):
    with serving("--allow-host=jvms.example", source) as one:
        yield one
        assert one.get("/metrics")[0] == 200


def test_it_serves_what_metrics_prints(server, source):
    assert server.get("/metrics") == (200, output_of("metrics", source).encode())


def test_hosts(server):
    for host in ("127.0.0.1:9779", "[::1]:1", "[::1]", "LOCALHOST", "10.1.2.3", "jvms.example:80"):
        assert server.get("/", host)[0] == 200, host
    for host in ("evil.example", "127.0.0.1.evil.example", "localhost.evil.example:9779", "[x]"):
        assert server.get("/metrics", host)[0] == 403, host


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"\x16\x03\x01 hello\r\n\r\n", 400),
        (b"GET /metrics HTTP/1.1\r\n\r\n", 400),
        (GET + b"Host: localhost\r\n\r\n", 400),
        (GET + b"A: b\r\n" * 200 + b"\r\n", 400),
        (GET + b"A: " + b"b" * 20_000 + b"\r\n\r\n", 400),
        (GET.replace(b"metrics", b"x" * 10_000) + b"\r\n", 414),
        (GET.replace(b"GET", b"POST") + b"Content-Length: 99999999999\r\n\r\nabc", 405),
        (GET.replace(b"GET", b"DELETE") + b"\r\n", 405),
        (GET.replace(b"metrics", b"../../etc/passwd") + b"\r\n", 404),
        (GET.replace(b"metrics", b"debug/pprof/profile") + b"\r\n", 404),
        (GET + b"Range: bytes=0-9,0-9\r\n\r\n", 200),
    ],
    ids=range(11),
)
def test_odd_requests(server, request_bytes, status):
    assert server.send(request_bytes)[0] == status


def test_a_client_that_drips_is_dropped_and_delays_no_other(server):
    with server.connect() as slow:
        slow.sendall(GET)
        assert server.get("/metrics")[0] == 200
        with pytest.raises(OSError):
            for _ in range(600):
                slow.sendall(b"x")
                time.sleep(0.1)


def test_connections_are_bounded(server):
    with contextlib.ExitStack() as stack:
        crowd = [stack.enter_context(server.connect()) for _ in range(200)]
        assert [one.recv(100) for one in crowd] == [b""] * 200


def test_a_unix_socket_is_private_and_is_cleaned_up(source, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(path))
    with serving(
        source, listen=f"unix:{path}", wrapper=["sh", "-c", 'umask 0; exec "$@"', "-"]
    ) as one:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert one.get("/metrics", "any")[0] == 200
        assert "in use" in jfrview("serve", f"--listen=unix:{path}", source).stderr
    assert not path.exists()
    assert "in use" in jfrview("serve", f"--listen=unix:{source}", source).stderr
    assert source.exists()


def test_bad_starts(server, source):
    for words, status, message in [
        ([f"--listen={server.address}", source], 1, "in use"),
        (["--listen=:9779", source], 2, "such as 127.0.0.1:9779"),
        (["--listen=example.invalid:1", source], 2, "expected an IP address"),
        (["--listen=127.0.0.1:70000", source], 2, "expected an IP address"),
        (["--secrets=show", source], 2, "unknown option"),
        (["-"], 2, "cannot read a pipe"),
        (["absent.jfr"], 1, "absent.jfr"),
    ]:
        result = jfrview("serve", *words)
        assert (result.returncode, message in result.stderr) == (status, True), result.stderr


def test_a_source_that_is_lost_is_down(server, source):
    source.unlink()
    assert series_of(server.get("/metrics")[1].decode()) == {
        f'jfrview_up{{service="",source="{source}"}}': 0
    }
    assert "was not checked" in server.process.stderr.readline()


def test_go_reads_a_profile_by_its_url(source, tmp_path):
    with serving("--pprof", source) as server:
        url = f"http://{server.address}/debug/pprof/profile?seconds=3600"
        top = run("go", "tool", "pprof", "-top", "-symbolize=none", url, HOME=str(tmp_path))
    ((total,),) = values("query", "SELECT COUNT(*) FROM ExecutionSample", source)
    assert re.search(rf"of {total} total", top.stdout), top.stdout + top.stderr


def test_a_request_can_only_choose_among_the_sources(source, tmp_path):
    other = tmp_path / "other.jfr"
    other.write_bytes(source.read_bytes())
    source.write_bytes(source.read_bytes() + b"damage")
    with serving("--pprof", source) as server:
        status, body = server.get(f"/debug/pprof/allocation?source={source}")
        assert status == 200
        assert b"Note: damaged" in gzip.decompress(body)
        assert source.name.encode() not in gzip.decompress(body)
        for query, status in {
            f"profile?source={other}": 404,
            "profile?service=other": 404,
            "heap": 404,
            "profile?seconds=0": 400,
            "profile?seconds=1&seconds=2": 400,
            "profile?secrets=show": 400,
        }.items():
            assert server.get(f"/debug/pprof/{query}")[0] == status, query
