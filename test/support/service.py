"""The recording of a service, made to order for triage."""

from support.chunks import (
    DURATION,
    MS,
    SECOND,
    STACK,
    START,
    STRING,
    THREAD,
    Chunk,
    Field,
    annotated,
    class_field,
)

MB = 1 << 20
SECONDS = 600


def amount(name):
    return annotated(name, DataAmount="BYTES")


def span(name, unit):
    return annotated(name, Timespan=unit)


def shares(*names):
    return [annotated(name, type="float", Percentage=True) for name in names]


def texts(*names):
    return [Field(name, STRING) for name in names]


SAMPLED = Field("sampledThread", "java.lang.Thread", pooled=True)
TYPES = {
    "CPUInformation": [Field("hwThreads", "int")],
    "GCHeapConfiguration": [amount("maxSize")],
    "ContainerConfiguration": [
        span("cpuSlicePeriod", "MICROSECONDS"),
        span("cpuQuota", "MICROSECONDS"),
        Field("cpuShares"),
        Field("effectiveCpuCount"),
        amount("memoryLimit"),
    ],
    "ContainerCPUThrottling": [
        Field("cpuElapsedSlices"),
        Field("cpuThrottledSlices"),
        span("cpuThrottledTime", "NANOSECONDS"),
    ],
    "CPULoad": shares("jvmUser", "jvmSystem", "machineTotal"),
    "ThreadCPULoad": [THREAD, *shares("user", "system")],
    "ExecutionSample": [SAMPLED, STACK],
    "GCHeapSummary": [Field("gcId", "int"), *texts("when"), amount("heapUsed")],
    "GarbageCollection": [
        DURATION,
        Field("gcId", "int"),
        *texts("name", "cause"),
        span("sumOfPauses", "TICKS"),
        span("longestPause", "TICKS"),
    ],
    "GCPhasePause": [DURATION],
    "ZAllocationStall": [DURATION],
    "ExecuteVMOperation": [DURATION, *texts("operation"), Field("safepoint", "boolean")],
    "SocketRead": [DURATION, THREAD, STACK, *texts("host", "address"), Field("port", "int")],
    "JavaErrorThrow": [STACK, *texts("message"), class_field("thrownClass")],
    "ResidentSetSize": [amount("size")],
    "DataLoss": [amount("amount")],
    "ThreadDump": texts("result"),
    "ExceptionStatistics": [Field("throwables")],
    "ClassLoadingStatistics": [Field("loadedClassCount")],
    "JVMInformation": [annotated("jvmStartTime", Timestamp="MILLISECONDS_SINCE_EPOCH")],
    "GCConfiguration": texts("youngCollector", "oldCollector"),
    "YoungGenerationConfiguration": [amount("maxSize")],
    "ObjectAllocationSample": [THREAD, STACK, amount("weight")],
    "Shutdown": texts("reason"),
}


class Service(Chunk):
    """Ten minutes from noon, on 64 processors with a heap of 1 GB. Times are in seconds."""

    def __init__(self, quota=None, **settings):
        super().__init__(length=SECONDS * SECOND, **settings)
        for name, fields in TYPES.items():
            self.event_type(f"jdk.{name}", name, START, *fields)
        self.at(0, "CPUInformation", hwThreads=64)
        self.at(0, "GCHeapConfiguration", maxSize=1024 * MB)
        if quota:
            period = {"cpuSlicePeriod": 100_000, "cpuQuota": int(quota * 100_000), "cpuShares": -1}
            self.at(
                0, "ContainerConfiguration", **period, effectiveCpuCount=2, memoryLimit=2048 * MB
            )

    def at(self, second, event, /, **values):
        self.add(f"jdk.{event}", startTime=int(second * SECOND), **values)
        return self

    def load(self, cores):
        for second in range(1, SECONDS):
            self.at(second, "CPULoad", jvmUser=cores(second) / 64, machineTotal=0.3)
        return self

    def collect(self, second, megabytes, name="G1New", pause=MS):
        pauses = {"duration": pause, "sumOfPauses": pause, "longestPause": pause}
        self.at(second, "GarbageCollection", gcId=second, name=name, cause="Other", **pauses)
        self.at(second, "GCPhasePause", duration=pause)
        self.at(
            second, "GCHeapSummary", gcId=second, when="Before GC", heapUsed=(megabytes + 50) * MB
        )
        return self.at(
            second, "GCHeapSummary", gcId=second, when="After GC", heapUsed=megabytes * MB
        )

    def heap(self, megabytes, name="G1New"):
        for second in range(5, SECONDS, 10):
            self.collect(second, megabytes(second), name)
        return self

    def repeat(self, seconds, event, /, **values):
        for second in seconds:
            self.at(second, event, **values)
        return self


def found(reply):
    return [(row["severity"], row["rule"]) for row in reply["rows"]]
