-- The queries that the vital signs and the rules in the other triage files share.
WITH
-- Thresholds that are a share of the time go by `base`, so that a moment's work in a very short
-- window is no fault.
life AS (SELECT ready, ending, GREATEST(10s, LEAST(30s, WINDOW_LENGTH())) AS base,
                GREATEST(5s, LEAST(15s, WINDOW_LENGTH() / 2)) AS sustained
         FROM JVM_LIFE()),

-- CPULoad is a share of the processors that are online, and ThreadCPULoad of those that the JVM may
-- use. JFR records only how many there could be, which in a virtual machine can be far more. That
-- shows in loads that come in coarse steps, and in the two kinds of load adding up alike.
machine AS (
  SELECT processors, quota, COALESCE(forced, effective, LEAST(allowed, processors)) AS available,
         COALESCE(quota, allowed, CASE WHEN shares <= 0 AND forced IS NULL THEN effective END, processors) AS cores
  FROM (SELECT COALESCE(online, CASE WHEN counted < possible AND forced IS NULL AND finest * 100 * counted >= 0.6
                                      AND COALESCE(ofThreads <= 1.5 * ofJvm, ownQuota IS NULL) THEN counted END,
                        possible) AS processors,
               COALESCE(ownQuota, measuredQuota) AS quota, forced, effective, allowed, shares
        FROM (SELECT LAST(hwThreads) AS possible, LAST(cpuQuota / cpuSlicePeriod) FILTER (WHERE cpuQuota > 0s) AS ownQuota,
                     LAST(cpuShares) AS shares, LAST(effectiveCpuCount) AS effective,
                     COALESCE(LAST(effectiveCpuCount), LAST(parallelGCThreads) FILTER (WHERE parallelGCThreads BETWEEN 1 AND 8)) AS counted,
                     LAST(value) FILTER (WHERE name = 'ActiveProcessorCount' AND value > 0) AS forced
              FROM jdk.CPUInformation | jdk.ContainerConfiguration | jdk.IntFlag | jdk.GCConfiguration)
        JOIN (SELECT MIN(LEAST(NULLIF(jvmUser, 0), NULLIF(jvmSystem, 0))) AS finest, SUM(jvmUser + jvmSystem) AS ofJvm,
                     10 * SUM(user + system) AS ofThreads
              FROM jdk.CPULoad | jdk.ThreadCPULoad) ON TRUE
        JOIN (SELECT NULLIF(LAST(onlineProcessors), 0) AS online, NULLIF(LAST(allowedProcessors), 0) AS allowed,
                     LAST(quota) AS measuredQuota
              FROM PROCESS()) ON TRUE)),

-- The parallel collector can keep two thirds of its young generation empty. Before generations, ZGC
-- maps the heap three times, and the resident size counts each.
memory AS (
  SELECT LAST(maxSize) FILTER (WHERE eventType LIKE '%HeapConfiguration') AS heapLimit,
         LAST(maxSize) FILTER (WHERE eventType LIKE '%HeapConfiguration')
           - CASE WHEN LAST(youngCollector) = 'ParallelScavenge'
                  THEN COALESCE(LAST(maxSize) FILTER (WHERE eventType LIKE '%YoungGeneration%') * 2 / 3, 0kB)
                  ELSE 0kB END AS capacity,
         CASE WHEN LAST(oldCollector) = 'Z' THEN 3 ELSE 1 END AS mappings,
         LAST(memoryLimit) FILTER (WHERE memoryLimit > 0) AS memoryLimit
  FROM jdk.GCHeapConfiguration | jdk.YoungGenerationConfiguration | jdk.GCConfiguration | jdk.ContainerConfiguration),

collections AS (
  SELECT gcId, MIN(startTime) AS began, MAX(endTime) AS ended, LAST(name) AS name, LAST(cause) AS cause,
         LAST(heapUsed) FILTER (WHERE when = 'Before GC') AS before, LAST(heapUsed) FILTER (WHERE when = 'After GC') AS after
  FROM jdk.GCHeapSummary | jdk.GarbageCollection GROUP BY gcId),

allocated AS (SELECT BUCKET(endTime, 1s) AS time, SUM(weight) AS bytes FROM ALLOCATION_SAMPLES() GROUP BY time),

-- For a JDK that samples no allocations: what the heap gained between the first collection and the
-- last. A concurrent cycle is left out, since other collections happen during it.
refilled AS (
  SELECT (SUM(before) - FIRST(before) - SUM(after) + LAST(after)) / DIFF(ended) AS rate
  FROM collections WHERE before IS NOT NULL AND after IS NOT NULL AND name NOT IN ('G1Old', 'ConcurrentMarkSweep', 'Z', 'Shenandoah')
  HAVING DIFF(ended) >= WINDOW_LENGTH() / 2),

running AS (SELECT BUCKET(endTime, 1s) AS time, OWN_FRAME(stackTrace) AS method, SUM(weight) AS samples,
                   SUM(weight) FILTER (WHERE stackTrace.truncated) AS truncated
            FROM CPU_SAMPLES() GROUP BY time, method),
sampled AS (SELECT time, SUM(samples) AS everything, SUM(truncated) AS truncated FROM running GROUP BY time),

-- The application's CPU time in each second. A service that gets its first work has not changed.
working AS (SELECT time, SUM(cpu) AS work FROM THREAD_CPU() GROUP BY time),
resident AS (SELECT endTime AS time, size FROM jdk.ResidentSetSize UNION ALL SELECT time, residentSize FROM PROCESS()),
before19 AS (SELECT 1 FROM jdk.JVMInformation 
             WHERE jvmVersion LIKE '%(1.8.%' OR GLOB(jvmVersion, '* VM (1?.*') AND jvmVersion NOT LIKE '% VM (19%'),
-- The two hours around this time of day, on all earlier days.
usual_time AS (
  SELECT past, usualWork, usualExceptions
  FROM HISTORY((SELECT SUM(length) AS past, SUM(cpuTime) / SUM(length) AS usualWork, SUM(exceptions) / SUM(length) AS usualExceptions
                FROM jfrview.History WHERE (NOW() - startTime + 1h) % 24h < 2h AND startTime < NOW() - 12h))
  WHERE past >= 30m),
rounds AS (SELECT MAX(time) AS time FROM THREAD_CPU() HAVING MAX(time) >= WINDOW_END() - 20s);

VIEW vital-signs
FORM TITLE 'Vital Signs'
DESCRIPTION 'A summary of CPU usage, heap after GC, GC pauses, allocation rate and thread count'
COLUMNS cpu 'Cores Used', cpuLimit 'Cores Allowed', heap 'Heap after GC', heapLimit 'Maximum Heap',
        pauseShare 'GC Pauses', allocationRate 'Allocation Rate', threads 'Threads'
SELECT ROUND(load * processors, 2) AS cpu, cores AS cpuLimit, heap, heapLimit,
       SHARE(COALESCE(paused, CASE WHEN heapLimit > 0 AND recordsPauses THEN 0s END), WINDOW_LENGTH()) AS pauseShare,
       COALESCE(bytes / WINDOW_LENGTH(), rate) AS allocationRate, threads
FROM (SELECT AVG(jvmUser + jvmSystem) AS load, LAST(heapUsed) FILTER (WHERE when = 'After GC') AS heap,
             SUM(duration) FILTER (WHERE eventType LIKE '%Pause') AS paused, LAST(activeCount) AS threads
      FROM jdk.CPULoad | jdk.GCHeapSummary | jdk.GCPhasePause | jdk.JavaThreadStatistics)
JOIN machine ON TRUE
JOIN memory ON TRUE
JOIN (SELECT LAST(value) = 'true' AS recordsPauses FROM jdk.ActiveSetting
      WHERE name = 'enabled' AND id.name = 'jdk.GCPhasePause') ON TRUE
JOIN (SELECT SUM(bytes) AS bytes FROM allocated) ON TRUE
LEFT JOIN refilled ON TRUE
WHERE WINDOW_LENGTH() > 0s;

VIEW cores-used
TITLE 'Cores Used'
DESCRIPTION 'The CPU usage of the JVM over time, in cores, as findings give it'
SPARKLINES
COLUMNS time 'Time', cpu 'Cores'
SELECT time, ROUND(load * processors, 2) AS cpu
FROM (SELECT time, SUM(load) AS load
      FROM (SELECT BUCKET(endTime, WINDOW_STEP()) AS time, jvm, AVG(jvmUser + jvmSystem) AS load FROM jdk.CPULoad GROUP BY time, jvm)
      GROUP BY time)
JOIN machine ON TRUE WHERE processors > 0 ORDER BY time;
