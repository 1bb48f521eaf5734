-- The heap and its collector.

-- Until an old collection has run, garbage that was promoted looks just like a leak.
RULE heap-growth
TITLE 'Heap usage after GC keeps growing' RANK 10
DESCRIPTION 'The heap after GC rises by 4 MB and by 10% (info). The finding is a warning if the rise is 20% of the heap''s capacity, if the heap is 75% full, or if it has doubled, has risen by 5% of the capacity over 10 s and will be full in 10 minutes. If the old generation was collected in the second half of the rise, a rise of 1% of the capacity is a warning, and a heap that is 85% full is critical.'
EXPLAINS heap-full, out-of-memory, full-gc, allocation-stalls, gc-pressure, long-gc-pause, cpu-saturation, container-memory
NEEDS jdk.GCHeapSummary
NEEDS (SELECT COUNT(*) FROM jdk.GCHeapSummary WHERE when = 'After GC' HAVING COUNT(*) >= 4)
ELSE 'the window has fewer than four garbage collections'
EVIDENCE 'Within {length}, the low point of heap usage after GC rose by {rise}.[ {doubt}] Heap usage after GC is now {latest}[ out of {heapLimit}].[ At this rate, the heap will be full in about {remaining}.]'
RESPONSIBLE '[{next.site}, with {next.percent%} of the sampled allocation][ that stayed alive ({next.samples} samples)][, mostly of class {next.class}]'
CHARTS 'heap'
NEXT 'heap-growth-by-site | memory-leaks-by-class'
SELECT CASE WHEN confirmed AND latest >= 0.85 * capacity AND NOT concurrent THEN 'critical'
            WHEN confirmed AND rise >= 0.01 * COALESCE(capacity, latest) THEN 'warning'
            WHEN rise >= 0.2 * capacity OR latest >= 0.75 * capacity THEN 'warning'
            WHEN rise >= GREATEST(lowest, 0.05 * capacity) AND remaining <= 10m AND length >= 10s THEN 'warning'
            ELSE 'info' END AS severity,
       since, length, rise, latest, heapLimit, CASE WHEN remaining >= 1s THEN remaining END AS remaining,
       CASE WHEN NOT confirmed THEN 'The old generation has not been collected recently, so the growth may be garbage.' END AS doubt
FROM (SELECT since, length, rise, lowest, latest, heapLimit, capacity, COALESCE(collected >= since + length / 2, FALSE) AS confirmed,
             COALESCE(name IN ('Z', 'ZGC Major', 'Shenandoah') AND lowest + rise < 0.75 * capacity, FALSE) AS concurrent,
             length * ((capacity - latest) / COALESCE(latest - lowest, 1kB)) AS remaining
      FROM RISES((SELECT ended AS time, after AS amount FROM collections JOIN life ON TRUE WHERE ended >= ready))
      JOIN (SELECT MAX(ended) AS collected, LAST(name) AS name FROM collections
            WHERE name IN ('G1Old', 'G1Full', 'SerialOld', 'ParallelOld', 'ConcurrentMarkSweep', 'Z', 'ZGC Major', 'Shenandoah')) ON TRUE
      JOIN memory ON TRUE
      WHERE rise >= 4MB AND rise >= 0.1 * lowest AND length >= 5s);

-- After a concurrent collection, the heap also holds all that was allocated during it. So there the
-- heap is full only if each collection makes little room.
RULE heap-full
TITLE 'The heap is full' RANK 12
DESCRIPTION 'The last collection of the whole heap left 85% of its capacity in use. Under ZGC and Shenandoah, less than 10% of the capacity was also allocated for each recent collection. The finding is critical. It is a warning if G1 has kept starting concurrent cycles and has not got below 80% in the last 5 s, or if there were under four collections and the last freed under 10% and left 55%.'
EXPLAINS out-of-memory, full-gc, allocation-stalls, gc-pressure, long-gc-pause, cpu-saturation, exception-storm
NEEDS jdk.GarbageCollection NEEDS jdk.GCHeapSummary
EVIDENCE '[After the whole heap was collected at {last}, {heap} out of {heapLimit} was still in use.][The last collections left at least {least} out of {heapLimit} in use.][ The collector can use only {usable} of that.]'
RESPONSIBLE '[{next.site}, with {next.percent%} of the sampled allocation][ that stayed alive ({next.samples} samples)][, mostly of class {next.class}]'
CHARTS 'heap gcPauses'
NEXT 'heap-growth-by-site from={start} | memory-leaks-by-class from={start}'
WITH whole AS (SELECT ended, after, name, capacity FROM collections JOIN memory ON TRUE
               WHERE name IN ('G1Full', 'SerialOld', 'ParallelOld', 'Z', 'ZGC Major', 'Shenandoah') AND after IS NOT NULL)
SELECT CASE WHEN heap >= 0.85 * capacity AND (name NOT IN ('Z', 'ZGC Major', 'Shenandoah') OR COALESCE(freed < 0.1 * capacity, TRUE))
            THEN 'critical' END AS severity,
       since, last, heap, NULL AS least, heapLimit, NULLIF(capacity, heapLimit) AS usable, WINDOW_START() AS start
FROM (SELECT MAX(ended) AS last, MAX_BY(after, ended) AS heap, MAX_BY(name, ended) AS name,
             MIN(ended) FILTER (WHERE COALESCE(ended > roomy, TRUE)) AS since
      FROM whole JOIN (SELECT MAX(ended) AS roomy FROM whole WHERE after < 0.85 * capacity) ON TRUE)
JOIN memory ON TRUE
JOIN (SELECT bytes / cycles AS freed
      FROM (SELECT SUM(bytes) AS bytes FROM allocated WHERE time >= WINDOW_END() - 10s)
      JOIN (SELECT GREATEST(COUNT(*), 1) AS cycles FROM collections WHERE ended >= WINDOW_END() - 10s) ON TRUE) ON TRUE
UNION ALL
SELECT 'warning', since, NULL AS a, NULL AS b, least, heapLimit, NULL AS c, WINDOW_START()
FROM (SELECT MIN(after) AS least FROM collections WHERE ended >= WINDOW_END() - 5s HAVING COUNT(*) FILTER (WHERE name = 'G1Old') >= 2)
JOIN (SELECT COALESCE(MAX(ended) FILTER (WHERE after < 0.8 * capacity), WINDOW_START()) AS since FROM collections JOIN memory ON TRUE) ON TRUE
JOIN memory ON TRUE WHERE least >= 0.8 * capacity
UNION ALL
SELECT 'warning', since, NULL AS a, NULL AS b, least, heapLimit, NULLIF(capacity, heapLimit), WINDOW_START()
FROM (SELECT MAX(ended) AS since, MAX_BY(after, ended) AS least FROM collections
      HAVING COUNT(*) < 4 AND MAX_BY(after / before, ended) > 0.9 AND LAST(name) IN ('ParallelScavenge', 'ParallelOld', 'DefNew', 'SerialOld', 'G1New'))
JOIN memory ON TRUE WHERE least >= 0.55 * capacity
ORDER BY severity = 'critical' DESC, severity DESC LIMIT 1;

-- The JVM records no event for this error. Before it throws one, it collects the whole heap twice.
RULE out-of-memory
TITLE 'The JVM has run out of heap' RANK 13
DESCRIPTION 'A full collection makes no room for an allocation, and neither does a second one that follows at once. The JVM then throws an OutOfMemoryError. The finding is always critical.'
EXPLAINS full-gc, humongous-allocation, gc-pressure, long-gc-pause
NEEDS jdk.GarbageCollection NEEDS jdk.GCHeapSummary
EVIDENCE 'Two full collections in a row made no room, so the JVM has most likely thrown an OutOfMemoryError. The number of times was {times}. The last time, {heap}[ out of {heapLimit}] was still in use.[ An allocation had asked for {size}.]'
RESPONSIBLE '[{site}]'
STACKS 'jdk.AllocationRequiringGC'
CHARTS 'heap gcPauses'
NEXT '{view}'
WITH forced AS (SELECT gcId, gcId + 1 AS following, began, ended, after FROM collections
                WHERE name IN ('G1Full', 'SerialOld', 'ParallelOld')
                  AND cause IN ('Allocation Failure', 'G1 Compaction Pause', 'G1 Evacuation Pause', 'G1 Humongous Allocation')),
     failures AS (SELECT BUCKET(second.ended, 1s) AS time, MIN(first.began) AS began, COUNT(*) AS amount, 1 AS threshold,
                         MAX(second.after) AS heap
                  FROM forced AS first JOIN forced AS second ON first.following = second.gcId JOIN memory ON TRUE
                  WHERE second.began - first.ended < 2ms AND first.after - second.after < 0.01 * heapLimit GROUP BY 1),
     asked AS (SELECT BUCKET(endTime, 1s) AS time, MAX(size) AS size, MAX_BY(OWN_FRAME(stackTrace), size) AS site
               FROM jdk.AllocationRequiringGC GROUP BY time)
SELECT 'critical' AS severity, since, until, ongoing, SUM(amount) AS times, MAX_BY(heap, time) FILTER (WHERE heap > 0) AS heap,
       MAX(heapLimit) AS heapLimit, MAX(size) FILTER (WHERE size >= 1MB) AS size,
       COALESCE(MAX_BY(site, size) FILTER (WHERE size >= 1MB), MAX_BY(site, time) FILTER (WHERE site IS NOT NULL)) AS site,
       CASE WHEN MAX(size) >= 1MB THEN 'AllocationRequiringGC' ELSE 'gc' END AS "view"
FROM EPISODES(failures, 1m) LEFT JOIN asked USING (time) JOIN memory ON TRUE
GROUP BY since, until, ongoing HAVING MAX(heap) + COALESCE(MAX(size), 0kB) >= 0.8 * MAX(capacity);

-- Some collectors record a young collection besides the old one for each call.
RULE system-gc
TITLE 'System.gc() is forcing garbage collections' RANK 20
DESCRIPTION 'System.gc() causes a pause of 1 s, or three collections whose pauses total 1% of the window, or ten whose pauses total 2% of the time that they span. The finding is critical if the pauses total 30% of that time and at least 3 s, and info for any other collection that System.gc() causes.'
EXPLAINS gc-pressure, long-gc-pause, cpu-saturation, slow-sockets, slow-files, lock-contention, exhausted-pool, exhausted-executor, blocked-event-loop, stuck-threads, slow-call, slow-own-server
NEEDS jdk.GarbageCollection
EVIDENCE 'System.gc() paused the application for {paused} in total. The number of collections that it caused was {collections}, and the longest pause took {longest}.'
RESPONSIBLE '[{site}][{next.site}]'
STACKS 'jdk.SystemGC'
CHARTS 'gcPauses'
NEXT '{view} stack={caller} | gc'
SELECT CASE WHEN paused >= 0.3 * GREATEST(10s, until - since) THEN 'critical'
            WHEN longest >= 1s OR collections >= 3 AND paused >= 0.01 * WINDOW_LENGTH()
              OR collections >= 10 AND paused >= 0.02 * (until - since) THEN 'warning'
            WHEN collections > 0 THEN 'info' END AS severity,
       since, until + 1ms AS until, collections > 1 AND WINDOW_END() - until <= 3s + 2 * (until - since) / (collections - 1) AS ongoing,
       collections, paused, longest, site,
       CASE WHEN calls > 0 THEN 'blocked-by-system-gc' ELSE 'time-by-site' END AS "view",
       CASE WHEN calls IS NULL THEN 'java.lang.Runtime.gc' END AS caller
FROM (SELECT COUNT(*) FILTER (WHERE name NOT IN ('ParallelScavenge', 'G1New', 'ParNew')) AS collections,
             SUM(sumOfPauses) AS paused, MAX(longestPause) AS longest, MIN(startTime) AS since, MAX(endTime) AS until
      FROM jdk.GarbageCollection WHERE cause = 'System.gc()')
LEFT JOIN (SELECT OWN_FRAME(stackTrace) AS site, COUNT(*) AS calls
           FROM jdk.SystemGC GROUP BY site ORDER BY calls DESC LIMIT 1) ON TRUE;

RULE humongous-allocation
TITLE 'Huge objects are forcing garbage collections' RANK 21
DESCRIPTION 'Under G1, objects of half a region or more cause 10 collections in 20 s. The finding is info from 4.'
EXPLAINS full-gc, gc-pressure, allocation-rate, cpu-saturation, slow-own-server
NEEDS jdk.GarbageCollection
EVIDENCE 'Within {length}, the allocation of humongous objects caused {collections} garbage collections, which paused the application for {paused}. Use smaller arrays, reuse them, or raise -XX:G1HeapRegionSize.'
RESPONSIBLE '[{next.site}, with {next.percent%} of the allocation][, mostly of class {next.class}][{site}]'
STACKS 'jdk.AllocationRequiringGC | jdk.OldObjectSample'
CHARTS 'gcPauses allocated'
NEXT '{view}'
SELECT CASE WHEN peak >= 10 THEN 'warning' ELSE 'info' END AS severity, since, until, ongoing, length, collections, paused,
       CASE WHEN seconds = 0 THEN site END AS site, CASE WHEN seconds = 0 THEN 'gc' ELSE 'allocating-methods' END AS "view"
FROM (SELECT since, until, ongoing, length, peak, SUM(amount) AS collections, SUM(paused) AS paused
      FROM EPISODES((SELECT BUCKET(endTime, 1s) AS time, COUNT(*) AS amount, 4 AS threshold, SUM(sumOfPauses) AS paused
                     FROM jdk.GarbageCollection WHERE cause = 'G1 Humongous Allocation' AND name != 'G1Old' GROUP BY time), 20s)
      GROUP BY since, until, ongoing, length, peak)
JOIN (SELECT COUNT(*) AS seconds FROM allocated) ON TRUE
LEFT JOIN (SELECT OWN_FRAME(stackTrace) AS site FROM jdk.AllocationRequiringGC | jdk.OldObjectSample
           WHERE size >= 512kB OR arrayElements >= 500000 GROUP BY site ORDER BY COUNT(*) DESC LIMIT 1) ON TRUE;

RULE full-gc
TITLE 'The garbage collector is resorting to full collections' RANK 22
DESCRIPTION 'After start-up, G1 runs a full collection, or the Serial or Parallel old collector runs three in a minute, not counting those that System.gc() or a tool requested. The finding is critical if their pauses take 30% of the time, and info if there are fewer collections.'
EXPLAINS gc-pressure, long-gc-pause, cpu-saturation
NEEDS jdk.GarbageCollection
EVIDENCE 'Within {length}, full GC paused the application for {paused} in total. The number of full collections was {collections}, and the most recent cause was {cause}.'
RESPONSIBLE '[{next.site}, with {next.percent%} of the allocation]'
CHARTS 'gcPauses allocated'
NEXT 'allocating-methods | gc'
WITH seconds AS (
  SELECT time, began, amount, 1 AS threshold, underG1, paused, cause, base
  FROM (SELECT BUCKET(endTime, 1s) AS time, MIN(startTime) AS began, COUNT(*) AS amount, LAST(name) = 'G1Full' AS underG1,
               SUM(sumOfPauses) AS paused, LAST(cause) AS cause
        FROM jdk.GarbageCollection
        WHERE name IN ('G1Full', 'SerialOld', 'ParallelOld') AND cause NOT LIKE 'Heap % Initiated GC'
          AND cause NOT IN ('System.gc()', 'Diagnostic Command', 'JvmtiEnv ForceGarbageCollection') GROUP BY time)
  JOIN life ON TRUE WHERE time >= ready)
SELECT CASE WHEN SUM(paused) >= 0.3 * GREATEST(length, LEAST(MAX(base), 20s)) THEN 'critical'
            WHEN LAST(underG1) OR peak >= 3 THEN 'warning' ELSE 'info' END AS severity,
       since, until, ongoing, length, SUM(amount) AS collections, SUM(paused) AS paused, LAST(cause) AS cause
FROM EPISODES(seconds, 1m) GROUP BY since, until, ongoing, length, peak;

RULE allocation-stalls
TITLE 'Threads are waiting for ZGC to free memory' RANK 24
DESCRIPTION 'ZGC stalls 10 allocations in a minute. The finding is info for 1 to 9 stalls.'
EXPLAINS allocation-rate, cpu-saturation
NEEDS jdk.GarbageCollection | jdk.ZAllocationStall
EVIDENCE 'Within {length}, threads waited {stalled} in total to allocate memory. The number of allocation stalls was {stalls}, and the longest took {longest}.'
RESPONSIBLE '[{next.site}, with {next.percent%} of the allocation]'
CHARTS 'heap gcPauses'
NEXT 'allocating-methods | gc'
SELECT CASE WHEN peak >= 10 THEN 'warning' ELSE 'info' END AS severity, since, until, ongoing, length,
       SUM(amount) AS stalls, SUM(stalled) AS stalled, MAX(longest) AS longest
FROM EPISODES((SELECT BUCKET(endTime, 1s) AS time, MIN(startTime) AS began, COUNT(*) AS amount, 1 AS threshold,
                      SUM(duration) AS stalled, MAX(duration) AS longest
               FROM jdk.ZAllocationStall GROUP BY time), 1m)
GROUP BY since, until, ongoing, length, peak;

RULE gc-pressure
TITLE 'GC pauses are taking a large share of the time' RANK 26
DESCRIPTION 'GC pauses take 10% of 30 s. The finding is critical from 30%, and info from 5% or during start-up.'
EXPLAINS allocation-rate, cpu-saturation, slow-call, slow-own-server
NEEDS jdk.GCPhasePause
EVIDENCE 'Within {length}, GC paused the application for {paused}, which is {share%} of that time. The number of pauses was {pauses}.'
RESPONSIBLE '[{next.site}, with {next.percent%} of the allocation]'
CHARTS 'gcPauses allocated'
NEXT 'allocating-methods | gc'
WITH seconds AS (SELECT time, began, amount, 0.05 * base AS threshold, pauses, base, ready
                 FROM (SELECT BUCKET(endTime, 1s) AS time, MIN(startTime) AS began, SUM(duration) AS amount, COUNT(*) AS pauses
                       FROM jdk.GCPhasePause GROUP BY time)
                 JOIN life ON TRUE)
SELECT CASE WHEN peak >= 0.3 * MAX(base) THEN 'critical' WHEN peak >= 0.1 * MAX(base) AND until > MAX(ready) THEN 'warning'
            ELSE 'info' END AS severity,
       since, until, ongoing, length, SUM(pauses) AS pauses, SUM(amount) AS paused, LEAST(1, SUM(amount) / length) AS share
FROM EPISODES(seconds, 30s) GROUP BY since, until, ongoing, length, peak;

RULE long-gc-pause
TITLE 'A GC pause took a long time' RANK 28
DESCRIPTION 'A single GC pause takes 1 s. The finding is critical from 10 s.'
EXPLAINS slow-sockets, slow-files, lock-contention, exhausted-pool, exhausted-executor, blocked-event-loop, stuck-threads, slow-call, slow-own-server
NEEDS jdk.GarbageCollection
EVIDENCE 'A garbage collection paused the application for {longestPause}. The collector was {name}, and the cause was {cause}.'
CHARTS 'gcPauses'
NEXT 'gc'
SELECT CASE WHEN longestPause >= 10s THEN 'critical' ELSE 'warning' END AS severity, startTime AS since, endTime + 1ms AS until,
       name, cause, longestPause
FROM jdk.GarbageCollection WHERE longestPause >= 1s ORDER BY longestPause DESC LIMIT 1;

RULE allocation-rate
TITLE 'Memory is being allocated at a high rate' RANK 48 LOOKBACK
DESCRIPTION 'For 10 s, the JVM allocates 250 MB per second for each of its cores, counting at most 8 cores. Or it allocates 100 MB per second, which is ten times as much as before and out of step with its CPU time. The finding is info from a quarter of the first rate.'
NEEDS ALLOCATION_SAMPLES() | jdk.GCHeapSummary
EVIDENCE 'The JVM allocated memory at about {rate} for {length}.[ Before, the rate was {usual}.]'
RESPONSIBLE '[{next.site}, with {next.percent%} of the allocation]'
CHARTS 'allocated'
NEXT 'allocating-methods | thread-allocation'
SELECT CASE WHEN length >= 8s AND rate >= high OR changed THEN 'warning' WHEN rate >= high / 4 THEN 'info' END AS severity,
       since, until, ongoing, length, rate, usual
FROM (SELECT since, until, ongoing, length, rate, CASE WHEN past >= 5s THEN before / past END AS usual,
             length >= 8s AND past >= 5s AND idlest >= 2ms AND rate >= 100MB / 1s
               AND rate >= GREATEST(10, 3 * workNow / workBefore) * (before / past) AS changed
      FROM (SELECT since, until, ongoing, length, SUM(amount) FILTER (WHERE during) / length AS rate,
                   SUM(COALESCE(amount, 0kB)) FILTER (WHERE NOT during) AS before, COUNT(*) FILTER (WHERE NOT during) * 1s AS past,
                   PERCENTILE(work, 25) FILTER (WHERE NOT during) AS idlest, AVG(work) FILTER (WHERE during) AS workNow,
                   AVG(work) FILTER (WHERE NOT during) AS workBefore
            FROM EPISODES((SELECT time, bytes AS amount, 600MB AS threshold FROM allocated JOIN life ON TRUE WHERE time >= ready), 10s, 2m)
            LEFT JOIN working USING (time) JOIN life ON TRUE WHERE time >= ready
            GROUP BY since, until, ongoing, length HAVING length >= 5s)
      UNION ALL
      SELECT WINDOW_START(), WINDOW_END(), TRUE, WINDOW_LENGTH(), rate, NULL AS a, FALSE
      FROM refilled JOIN (SELECT COUNT(*) AS seconds FROM allocated) ON TRUE WHERE seconds = 0)
JOIN (SELECT LEAST(COALESCE(cores, 8), 8) * 250MB / 1s AS high FROM machine) ON TRUE;
