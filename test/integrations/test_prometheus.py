"""The metrics, rules and dashboard, with Debian's Prometheus."""

import contextlib
import gzip
import json
import re
import shutil
import subprocess
import urllib.parse
import urllib.request

import pytest

from harness.jdks import run
from harness.jvm import wait_until
from harness.namespace import Namespace
from harness.paths import ROOT
from harness.services import free_port
from support.chunks import START, STRING, Chunk, Field
from support.recordings import shop
from support.server import series_of, serving
from support.tools import answer, jfrview, output_of, require_jdk, saved
from support.users import require_root

SHIPPED = ROOT / "examples/prometheus"


def assert_well_formed(text):
    result = subprocess.run(
        ["promtool", "check", "metrics"], input=text, text=True, capture_output=True
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_the_shipped_files_are_valid():
    result = run("promtool", "check", "config", SHIPPED / "prometheus.yml")
    assert result.returncode == 0 and "4 rules found" in result.stdout, result.stderr


def test_the_metrics_of_a_file_are_its_vital_signs(tmp_path):
    source = saved(tmp_path, shop()).rename(tmp_path / 'a"b\\c\nd.jfr')
    text = output_of("metrics", source)
    assert_well_formed(text)
    found = {name.partition("{")[0]: value for name, value in series_of(text).items()}
    (signs,) = answer("view", "--maxage=1m", "vital-signs", source)["rows"]
    names = {
        "cpu": "cpu_usage_cores",
        "heap": "heap_after_gc_bytes",
        "pauseShare": "gc_pause_ratio",
        "allocationRate": "allocation_bytes_per_second",
    }
    assert {key: found.get(f"jfrview_{name}") for key, name in names.items()} == {
        key: signs[key] for key in names
    }
    assert found["jfrview_up"] == 1 and signs["allocationRate"] > 0
    assert jfrview("metrics", tmp_path / "absent.jfr").returncode == 1


def test_damage_shows_as_partial(tmp_path):
    for extra, partial in [((), 0), ((b"damage",), 1)]:
        result = jfrview("metrics", saved(tmp_path, shop(), *extra))
        assert re.search(rf"^jfrview_partial{{.*}} {partial}$", result.stdout, re.M)
        assert ("left out" in result.stderr) == bool(partial)


@pytest.mark.jdks(25)
def test_services_are_not_mixed(launch, tmp_path):
    jvms = [launch(agent=f"service={name}") for name in ("cart", "search")]
    (tmp_path / "both").mkdir()
    for jvm in jvms:
        output_of("assemble", str(jvm.pid), tmp_path / f"both/{jvm.pid}.jfr")
    assert 'service="cart"' in output_of("metrics", tmp_path / f"both/{jvms[0].pid}.jfr")
    result = jfrview("metrics", tmp_path / "both")
    assert list(series_of(result.stdout).values()) == [0] and "2 services" in result.stderr


@pytest.mark.parametrize(
    ("command", "service"),
    [("/opt/shop-bin --plugins /opt/metrics-1.2.jar", "shop-bin"), ("/my app/a-1.2.jar -x", "a")],
)
def test_the_service_is_not_from_an_argument(command, service, tmp_path):
    chunk = Chunk()
    texts = [Field(name, STRING) for name in ("javaArguments", "jvmArguments")]
    chunk.event_type("jdk.JVMInformation", None, START, *texts, Field("jvmStartTime"))
    chunk.add("jdk.JVMInformation", startTime=0, javaArguments=command)
    assert f'service="{service}"' in output_of("metrics", saved(tmp_path, chunk))


def test_each_metric_is_in_the_manual(tmp_path):
    names = re.findall(r"# TYPE (\w+)", output_of("metrics", saved(tmp_path, shop())))
    assert names == re.findall(
        r"^\| `(jfrview_\w+)`", (ROOT / "docs/prometheus.md").read_text(), re.M
    )


def test_threads_by_state(jdk, launch):
    jvm = launch(
        program=["Incidents"], classes=jdk.classes("incidents"), agent="service=s,rotate=10s"
    )
    jvm.tell("monitor")
    blocked = f'jfrview_threads{{service="s",source="{jvm.pid}",state="lock"}}'
    wait_until(
        lambda: series_of(jfrview("metrics", str(jvm.pid)).stdout).get(blocked) == 6, "six wait"
    )
    assert_well_formed(output_of("metrics", str(jvm.pid)))


@contextlib.contextmanager
def prometheus(target, folder):
    """With the shipped files, less their waiting."""
    shutil.copy(SHIPPED / "alerts.yml", folder)
    config = (SHIPPED / "prometheus.yml").read_text().replace("127.0.0.1:9779", target)
    config = config.replace("scrape_interval: 15s", "scrape_interval: 3s").replace("15s", "1s")
    (folder / "prometheus.yml").write_text(config)
    address = f"127.0.0.1:{free_port()}"
    command = ["timeout", "200", "prometheus", f"--web.listen-address={address}"]
    command += [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def query(expression):
        url = f"http://{address}/api/v1/query?query={urllib.parse.quote(expression)}"
        try:
            return json.load(opener.open(url, timeout=30))["data"]["result"]
        except OSError:
            return []

    try:
        yield query
    finally:
        process.terminate()
        process.wait()


def test_a_deadlock_fires_the_alert_and_the_dashboard_has_data(tmp_path):
    require_root()
    jdk = require_jdk(25)
    with (
        Namespace(tmp_path) as host,
        serving("--pprof", "all", wrapper=host.enter) as server,
        prometheus(server.address, tmp_path) as query,
    ):
        # It starts after the server has.
        jvm = host.start(jdk, agent="service=shop")
        jvm.tell("garbage", "gc", "alpha")
        jvm.await_cpu(1)
        jvm.tell("idle")
        wait_until(lambda: query('jfrview_up{service="shop"} == 1'), "the JVM is scraped")
        firing = 'ALERTS{alertname="JvmCriticalFinding",alertstate="firing",rule="deadlock"}'
        assert query(firing) == []
        jvm.tell("deadlock")
        wait_until(lambda: query(firing), "the alert fires")
        labels = query(firing)[0]["metric"]
        assert (labels["service"], labels["source"]) == ("shop", jvm.name)

        panels = json.loads((SHIPPED / "grafana-dashboard.json").read_text())["panels"]
        queries = [re.sub(r"\$\w+", ".*", one["targets"][0]["expr"]) for one in panels]
        assert len(queries) == 7
        wait_until(lambda: all(map(query, queries)), "each panel has data")
        status, body = server.get("/debug/pprof/profile?service=shop&seconds=300")
        assert status == 200 and b"Puppet.alpha" in gzip.decompress(body)
