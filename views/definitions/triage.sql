-- The queries that the vital signs and the rules in the other triage files share.
WITH
-- `span` is the worst minute, or a shorter window. Thresholds go by `base`, so that a moment's work
-- in a very short window is no fault. A load is `sustained` if it lasts that long.
limits AS (
  SELECT processors, heapLimit, memoryLimit, quota,
         COALESCE(quota, CASE WHEN shares <= 0 AND forced IS NULL THEN available END, processors) AS cores,
         COALESCE(forced, available, processors) AS available,
         LEAST(1m, WINDOW_LENGTH()) AS span, GREATEST(10s, LEAST(1m, WINDOW_LENGTH())) AS base,
         GREATEST(5s, LEAST(30s, WINDOW_LENGTH() / 2)) AS sustained
  FROM (SELECT LAST(hwThreads) AS processors, LAST(maxSize) AS heapLimit,
               LAST(memoryLimit) FILTER (WHERE memoryLimit > 0) AS memoryLimit,
               LAST(cpuQuota / cpuSlicePeriod) FILTER (WHERE cpuQuota > 0s) AS quota,
               LAST(cpuShares) AS shares, LAST(effectiveCpuCount) AS available,
               LAST(value) FILTER (WHERE name = 'ActiveProcessorCount' AND value > 0) AS forced
        FROM jdk.CPUInformation | jdk.GCHeapConfiguration | jdk.ContainerConfiguration | jdk.IntFlag)),

allocated AS (SELECT BUCKET(endTime, 1s) AS time, SUM(weight) AS bytes FROM ALLOCATION_SAMPLES() GROUP BY time),

-- For a JDK that samples no allocations: what the heap gained between the first collection and the
-- last. A concurrent cycle is left out, since other collections happen during it.
refilled AS (
  SELECT (SUM(before) - FIRST(before) - SUM(after) + LAST(after)) / DIFF(ended) AS rate
  FROM (SELECT gcId, MAX(endTime) AS ended, LAST(heapUsed) FILTER (WHERE when = 'Before GC') AS before,
               LAST(heapUsed) FILTER (WHERE when = 'After GC') AS after
        FROM jdk.GCHeapSummary | jdk.GarbageCollection GROUP BY gcId
        HAVING before IS NOT NULL AND after IS NOT NULL
           AND LAST(name) NOT IN ('G1Old', 'ConcurrentMarkSweep', 'Z', 'Shenandoah'))
  HAVING DIFF(ended) >= WINDOW_LENGTH() / 2),

allocator AS (
  SELECT OWN_FRAME(stackTrace) AS site, TRUE AS isSampled
  FROM ALLOCATION_SAMPLES() GROUP BY site ORDER BY SUM(weight) DESC LIMIT 1),

running AS (
  SELECT OWN_FRAME(stackTrace) AS method, SUM(weight) AS samples,
         COALESCE(SUM(weight) FILTER (WHERE stackTrace.truncated), 0) AS truncated
  FROM CPU_SAMPLES() GROUP BY method);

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
JOIN limits ON TRUE
JOIN (SELECT LAST(value) = 'true' AS recordsPauses FROM jdk.ActiveSetting
      WHERE name = 'enabled' AND id.name = 'jdk.GCPhasePause') ON TRUE
JOIN (SELECT SUM(bytes) AS bytes FROM allocated) ON TRUE
LEFT JOIN refilled ON TRUE
WHERE WINDOW_LENGTH() > 0s;
