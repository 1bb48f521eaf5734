"""Events that a JVM writes only in a container with limits, which a test cannot count on."""

from support.chunks import MS, SECOND, START, STRING, Chunk, annotated

MB = 1024 * 1024


def amount(name, label):
    return annotated(name, label, DataAmount="BYTES")


def span(name, label, unit="NANOSECONDS"):
    return annotated(name, label, Timespan=unit)


def declare_container_events(chunk):
    def declare(name, label, *fields):
        chunk.event_type(f"jdk.Container{name}", label, START, *fields)

    declare(
        "Configuration",
        "Container Configuration",
        annotated("containerType", "Container Type", STRING),
        span("cpuSlicePeriod", "CPU Slice Period", "MICROSECONDS"),
        span("cpuQuota", "CPU Quota", "MICROSECONDS"),
        annotated("cpuShares", "CPU Shares"),
        annotated("effectiveCpuCount", "Effective CPU Count"),
        amount("memorySoftLimit", "Memory Soft Limit"),
        amount("memoryLimit", "Memory Limit"),
        amount("swapMemoryLimit", "Memory and Swap Limit"),
        amount("hostTotalMemory", "Container Host Total Memory"),
        amount("hostTotalSwapMemory", "Container Host Total Swap Memory"),
    )
    declare(
        "CPUUsage",
        "CPU Usage",
        span("cpuTime", "CPU Time"),
        span("cpuUserTime", "CPU User Time"),
        span("cpuSystemTime", "CPU System Time"),
    )
    declare(
        "CPUThrottling",
        "CPU Throttling",
        annotated("cpuElapsedSlices", "CPU Elapsed Slices"),
        annotated("cpuThrottledSlices", "CPU Throttled Slices"),
        span("cpuThrottledTime", "CPU Throttled Time"),
    )
    declare(
        "MemoryUsage",
        "Container Memory Usage",
        annotated("memoryFailCount", "Memory Fail Count"),
        amount("memoryUsage", "Memory Usage"),
        amount("swapMemoryUsage", "Swap Memory Usage"),
    )
    declare(
        "IOUsage",
        "Container IO Usage",
        annotated("serviceRequests", "Block IO Request Count"),
        amount("dataTransferred", "Block IO Transfer"),
    )


def rare_events():
    chunk = Chunk()
    declare_container_events(chunk)
    chunk.add(
        "jdk.ContainerConfiguration",
        startTime=MS,
        containerType="cgroupv2",
        cpuSlicePeriod=100_000,
        cpuQuota=150_000,
        cpuShares=1024,
        effectiveCpuCount=2,
        memorySoftLimit=384 * MB,
        memoryLimit=512 * MB,
        swapMemoryLimit=768 * MB,
        hostTotalMemory=16_000 * MB,
        hostTotalSwapMemory=2048 * MB,
    )
    # Out of order, so that the first, the last, the least and the greatest all differ.
    for second, n in enumerate([2, 7, 1, 4], 1):
        samples = {
            "CPUUsage": {
                "cpuTime": n * 1300 * MS,
                "cpuUserTime": n * 1100 * MS,
                "cpuSystemTime": n * 200 * MS,
            },
            "CPUThrottling": {
                "cpuElapsedSlices": n * 450,
                "cpuThrottledSlices": n * 31,
                "cpuThrottledTime": n * 87 * MS,
            },
            "MemoryUsage": {
                "memoryFailCount": n,
                "memoryUsage": n * 60 * MB,
                "swapMemoryUsage": n * 70 * MB,
            },
            "IOUsage": {"serviceRequests": n * 1234, "dataTransferred": n * 5 * MB},
        }
        for name, values in samples.items():
            chunk.add(f"jdk.Container{name}", startTime=second * SECOND, **values)
    return bytes(chunk)
