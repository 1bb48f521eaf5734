"""Fresh recordings of test/workloads/everything, which between them give the views rows."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from harness.jdks import run
from harness.paths import WORKLOADS
from support.tools import require_jdk

SOURCES = WORKLOADS / "everything"


@dataclass(frozen=True)
class Recipe:
    version: int
    flags: tuple
    rotations: int = 0


# A low, fixed threshold makes sure of a concurrent cycle.
G1 = ("-XX:+UseG1GC", "-XX:-G1UseAdaptiveIHOP", "-XX:InitiatingHeapOccupancyPercent=10")
# The debugger opens its socket when this exception is thrown, and there is no such class.
IDLE_NATIVE_AGENT = (
    "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0,"
    "onthrow=never.Thrown,launch=true"
)
# On Intel the default is the processor's counter, which drifts. JDK 25's jfr then has wrong times
# in later chunks, and cannot be the oracle.
SYSTEM_CLOCK = ("-XX:+UnlockExperimentalVMOptions", "-XX:-UseFastUnorderedTimeStamps")

RECORDINGS = {
    "8-parallel": Recipe(8, ("-XX:+UseParallelGC",)),
    "11-g1": Recipe(11, G1),
    # That thread's start has a stack trace with no frames, on which JDK 25's jfr crashes.
    "17-serial": Recipe(17, ("-XX:+UseSerialGC", "-XX:-UseNotificationThread")),
    "21-g1": Recipe(21, (*G1, IDLE_NATIVE_AGENT)),
    "25-g1": Recipe(25, G1),
    "25-zgc": Recipe(25, ("-XX:+UseZGC",)),
    "25-chunks": Recipe(25, (*G1, *SYSTEM_CLOCK), rotations=2),
}


def each(names, **settings):
    return dict.fromkeys(names.split(), settings)


# Events to switch on, and how they differ from profile.jfc. A JDK skips those that it lacks.
EVENTS = {
    **each(
        """AllocationRequiringGC JavaExceptionThrow ObjectAllocationInNewTLAB ObjectCount
        ObjectAllocationOutsideTLAB ObjectCountAfterGC VirtualThreadStart VirtualThreadEnd"""
    ),
    **each(
        """ClassLoad FileRead FileWrite SocketRead SocketWrite JavaMonitorInflate SafepointBegin
        SafepointEnd SafepointStateSynchronization SafepointCleanup ExecuteVMOperation
        GCPhasePauseLevel1 GCPhasePauseLevel2 GCPhasePauseLevel3 GCPhasePauseLevel4""",
        threshold="0 ms",
    ),
    # Without a threshold these would be most of the file.
    **each("Compilation CompilerPhase", threshold="200 us"),
    **each(
        """CPULoad ThreadCPULoad NetworkUtilization ExceptionStatistics JavaThreadStatistics
        CompilerStatistics NativeMemoryUsage ContainerCPUUsage ContainerCPUThrottling
        ContainerMemoryUsage ContainerIOUsage""",
        period="400 ms",
    ),
    "OldObjectSample": {"stackTrace": "true"},
    "CPUTimeSample": {"throttle": "10ms"},
    "MethodTiming": {"filter": "Computing::countPrimes;Computing::sort;Waiting::book"},
    "MethodTrace": {"filter": "Computing::countPrimes;Failing::refuse;InputOutput::copy"},
}


def check(result):
    assert result.returncode == 0, result.stdout + result.stderr


def write_settings(jdk, path):
    profiles = [jdk.home / lib / "jfr/profile.jfc" for lib in ("lib", "jre/lib")]
    tree = ElementTree.parse(next(filter(Path.exists, profiles)))
    for event in tree.findall("event"):
        changes = EVENTS.get(event.get("name").removeprefix("jdk."))
        if changes is None:
            continue
        for name, value in {"enabled": "true", **changes}.items():
            setting = event.find(f"setting[@name='{name}']")
            if setting is None:
                setting = ElementTree.SubElement(event, "setting", name=name)
            # A control would override the value.
            setting.attrib.pop("control", None)
            setting.text = value
    tree.write(path, encoding="UTF-8", xml_declaration=True)


def write_jar(jdk, path):
    """The program and its agent in one."""
    classes = path.with_name("classes")
    classes.mkdir(exist_ok=True)
    check(run(jdk.tool("javac"), "-d", classes, *sorted(SOURCES.glob("*.java"))))
    with zipfile.ZipFile(path, "w") as jar:
        jar.write(SOURCES / "agent.mf", "META-INF/MANIFEST.MF")
        for file in sorted(classes.iterdir()):
            jar.write(file, file.name)


def make(name, folder):
    """Records `folder`/`name`.jfr. All else that it writes is under `folder`/`name`."""
    recipe = RECORDINGS[name]
    jdk = require_jdk(recipe.version)
    scratch = Path(folder).resolve() / name
    scratch.mkdir(parents=True, exist_ok=True)
    jar, settings = scratch / "everything.jar", scratch / "everything.jfc"
    recording = scratch.with_name(f"{name}.jfr")
    recording.unlink(missing_ok=True)
    write_jar(jdk, jar)
    write_settings(jdk, settings)
    options = [
        "-Xms64m",
        "-Xmx64m",
        "-XX:NativeMemoryTracking=summary",
        f"-XX:ErrorFile={scratch}/crash.log",
        f"-Djava.io.tmpdir={scratch}",
        f"-javaagent:{jar}=mode=quiet",
        f"-XX:StartFlightRecording=name=everything,settings={settings},filename={recording}",
        *recipe.flags,
    ]
    program = ["-cp", jar, "Everything", scratch, str(recipe.rotations)]
    check(run(jdk.tool("java"), *options, *program, timeout=90, PLAIN="value"))
    assert recording.stat().st_size > 0
    return recording
