"""Writes the seeds of the fuzz targets. Usage: python -m fuzz.seeds FOLDER"""

import inspect
import re
import sys
from pathlib import Path

from harness.jdks import find_jdk, run
from harness.jvm import Jvm, attach_request
from harness.paths import ROOT
from support import rare, recordings


def real_recordings(folder):
    """Short ones, of the oldest and the newest format that HotSpot writes."""
    for jdk in filter(None, map(find_jdk, (8, 25))):
        path = folder / "real.jfr"
        options = [f"-XX:StartFlightRecording=filename={path}", f"-Djava.io.tmpdir={folder}"]
        run(jdk.tool("java"), *options, "-cp", jdk.classes(), "Brief", "200", "0")
        yield path.read_bytes()
        path.unlink()


def chunks(folder):
    made = [
        function()
        for _, function in inspect.getmembers(recordings, inspect.isfunction)
        if function.__module__ == recordings.__name__ and not inspect.signature(function).parameters
    ]
    small = [data for data in made if isinstance(data, bytes) and len(data) < 20_000]
    last_of_shop = map(bytes, recordings.shop_chunks()[1:])
    small.append((ROOT / "test/stored/samples-1.jfr").read_bytes())
    return [*small, *last_of_shop, bytes(rare.rare_events()), *real_recordings(folder)]


def dumps(folder):
    jdk = find_jdk(25)
    with Jvm(jdk, folder, []) as jvm:
        jvm.tell("deadlock")
        yield jvm.jcmd("Thread.print", "-l").encode()
        for form in ("json", "plain"):
            jvm.jcmd("Thread.dump_to_file", "-overwrite", f"-format={form}", str(folder / form))
            yield (folder / form).read_bytes()


def queries():
    texts = ["SHOW EVENTS", "SHOW FIELDS ExecutionSample"]
    for path in (ROOT / "views/definitions").glob("*.sql"):
        texts += re.findall(r"^VIEW.*?;$", path.read_text(), re.M | re.S)
        texts += re.findall(r"^SELECT.*?(?=;$|^NOTE|^OTHERWISE)", path.read_text(), re.M | re.S)
    cases = (ROOT / "test/views/cases/sql.txt").read_text()
    texts += re.findall(r"^--- sql\n(.*?)^---", cases, re.M | re.S)
    return [text.encode() for text in texts]


def requests():
    lines = [
        "JFR.view hot-methods maxage=1h30m maxsize=32MB 'width=80' format=json engine=jdk verbose",
        'JFR.query limit=3 secrets=show "SELECT * FROM Tick"',
        "maxage=1h,rotate=10s,keep=/a,record=false",
        "help",
    ]
    bodies = [f"jcmd streaming=1\0{line}\0" for line in lines]
    return [
        *(attach_request("jcmd", line) for line in lines),
        *(f"2\0{len(body)}\0{body}".encode() for body in bodies),
        attach_request("jfrview", "refresh close-chunk"),
        b"0\nThe commands:\nJFR.start\nVM.info\n\nFor more",
    ]


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    targets = {
        "chunk": chunks(folder),
        "dump": dumps(folder),
        "sql": queries(),
        "attach": requests(),
    }
    for target, seeds in targets.items():
        (folder / target).mkdir(exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / target / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
