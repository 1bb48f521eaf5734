-- Until an old collection has run, garbage that was promoted looks just like a leak.
RULE heap-growth
TITLE 'Heap usage after GC keeps growing' RANK 10
DESCRIPTION 'The heap after GC rises by 4 MB and by 10% of its lowest value, measured over at least half of the window and at least 5 s (info). The finding is a warning if the rise is 20% of the maximum heap or the heap is 75% full; if the old generation was collected in the last half of the window, a rise of 1% of the maximum is a warning, and a heap that is 85% full is critical.'
NEEDS jdk.GCHeapSummary
NEEDS (SELECT COUNT(*) FROM jdk.GCHeapSummary WHERE when = 'After GC'
       HAVING COUNT(*) >= 4 AND DIFF(endTime) >= WINDOW_LENGTH() / 2)
ELSE 'the window has fewer than four garbage collections, or they span less than half of it'
EVIDENCE 'Within {length}, the low point of heap usage after GC rose by {rise}.[ {doubt}] Heap usage after GC is now {heap}[ out of {heapLimit}].[ At this rate, the heap will be full in about {remaining}.]'
RESPONSIBLE '[the most common sampled objects that stayed alive are of class {class}][, allocated in {site}]'
STACKS 'jdk.OldObjectSample'
NEXT '{view}'
SELECT CASE WHEN confirmed AND heap >= 0.85 * heapLimit THEN 'critical'
            WHEN confirmed AND rise >= 0.01 * COALESCE(heapLimit, heap) THEN 'warning'
            WHEN rise >= 0.2 * heapLimit OR heap >= 0.75 * heapLimit THEN 'warning'
            ELSE 'info' END AS severity,
       since, length, rise, heap, heapLimit, 0.75 * length * ((heapLimit - heap) / rise) AS remaining,
       CASE WHEN NOT confirmed THEN 'The old generation has not been collected recently, so the growth may be garbage.' END AS doubt,
       class, site,
       CASE WHEN site IS NOT NULL THEN 'memory-leaks-by-site' ELSE 'memory-leaks-by-class' END AS "view"
FROM (SELECT RISE(heapUsed) AS rise, RISE_START(heapUsed) AS since, LAST(heapUsed) AS heap, DIFF(endTime) AS length
      FROM jdk.GCHeapSummary WHERE when = 'After GC'
      HAVING rise >= 4MB AND rise >= 0.1 * MIN(heapUsed) AND length >= GREATEST(5s, WINDOW_LENGTH() / 2))
JOIN (SELECT COALESCE(MAX(endTime) >= WINDOW_END() - WINDOW_LENGTH() / 2, FALSE) AS confirmed
      FROM jdk.GarbageCollection
      WHERE name IN ('G1Old', 'G1Full', 'SerialOld', 'ParallelOld', 'ConcurrentMarkSweep', 'Z', 'ZGC Major', 'Shenandoah')) ON TRUE
JOIN limits ON TRUE
LEFT JOIN (SELECT object.type AS class, OWN_FRAME(stackTrace) AS site
           FROM jdk.OldObjectSample GROUP BY class, site ORDER BY COUNT(*) DESC LIMIT 1) ON TRUE;

-- The serial and the parallel collector keep a part of the maximum empty.
RULE heap-full
TITLE 'The heap is full' RANK 12
DESCRIPTION 'The last collection of the whole heap left 85% of the maximum heap in use. The finding is always critical.'
NEEDS jdk.GarbageCollection NEEDS jdk.GCHeapSummary
EVIDENCE 'After the whole heap was collected at {last}, {heap} out of {heapLimit} was still in use.'
NEXT 'memory-leaks-by-class'
SELECT CASE WHEN LAST(heap) >= 0.85 * MAX(heapLimit) THEN 'critical' END AS severity,
       MIN(time) FILTER (WHERE heap >= 0.85 * heapLimit) AS since, LAST(time) AS last, LAST(heap) AS heap,
       MAX(heapLimit) AS heapLimit
FROM (SELECT MAX(endTime) AS time, LAST(heapUsed) FILTER (WHERE when = 'After GC') AS heap
      FROM jdk.GCHeapSummary | jdk.GarbageCollection GROUP BY gcId
      HAVING LAST(name) IN ('G1Full', 'SerialOld', 'ParallelOld', 'Z', 'ZGC Major', 'Shenandoah'))
JOIN limits ON TRUE;

-- Some collectors record a young collection besides the old one for each call.
RULE system-gc
TITLE 'System.gc() is forcing garbage collections' RANK 20
DESCRIPTION 'System.gc() causes a pause of 1 s, or three collections whose pauses total 1% of the window. The finding is critical if the pauses total 30% of the window and at least 3 s, and info for any other collection that System.gc() causes.'
NEEDS jdk.GarbageCollection
EVIDENCE 'System.gc() paused the application for {paused} in total. The number of collections that it caused was {collections}, and the longest pause took {longest}.'
RESPONSIBLE '[{site}]'
STACKS 'jdk.SystemGC'
NEXT '{view}'
SELECT CASE WHEN paused >= 0.3 * GREATEST(10s, WINDOW_LENGTH()) THEN 'critical'
            WHEN longest >= 1s OR collections >= 3 AND paused >= 0.01 * WINDOW_LENGTH() THEN 'warning'
            WHEN collections > 0 THEN 'info' END AS severity,
       since, collections, paused, longest, site,
       CASE WHEN calls > 0 THEN 'blocked-by-system-gc' ELSE 'gc' END AS "view"
FROM (SELECT COUNT(*) FILTER (WHERE name NOT IN ('ParallelScavenge', 'G1New', 'ParNew')) AS collections,
             SUM(sumOfPauses) AS paused, MAX(longestPause) AS longest, MIN(startTime) AS since
      FROM jdk.GarbageCollection WHERE cause = 'System.gc()')
LEFT JOIN (SELECT OWN_FRAME(stackTrace) AS site, COUNT(*) AS calls
           FROM jdk.SystemGC GROUP BY site ORDER BY calls DESC LIMIT 1) ON TRUE;

RULE full-gc
TITLE 'The garbage collector is resorting to full collections' RANK 22
DESCRIPTION 'In the worst minute, G1 runs a full collection, or the Serial or Parallel old collector runs three, not counting those that System.gc() or a tool requested. The finding is critical if their pauses take 30% of that minute, and info if there are fewer collections.'
NEEDS jdk.GarbageCollection
EVIDENCE 'Within {span}, full GC paused the application for {paused} in total. The number of full collections was {collections}, and the most recent cause was {cause}.'
RESPONSIBLE '[{site} allocates the most memory]'
STACKS 'ALLOCATION_SAMPLES()'
NEXT 'gc'
WITH minutes AS (
  SELECT COUNT(*) AS collections, COUNT(*) FILTER (WHERE name = 'G1Full') AS underG1,
         SUM(sumOfPauses) AS paused, LAST(cause) AS cause, MIN(startTime) AS first
  FROM (SELECT startTime, endTime, name, cause, sumOfPauses FROM jdk.GarbageCollection
        WHERE name IN ('G1Full', 'SerialOld', 'ParallelOld') AND cause NOT LIKE 'Heap % Initiated GC'
          AND cause NOT IN ('System.gc()', 'Diagnostic Command', 'JvmtiEnv ForceGarbageCollection'))
  GROUP BY BUCKET(WINDOW_END() - endTime, 1m)),
worst AS (SELECT * FROM minutes ORDER BY paused DESC LIMIT 1)
SELECT CASE WHEN paused >= 0.3 * base THEN 'critical' WHEN underG1 > 0 OR collections >= 3 THEN 'warning'
            ELSE 'info' END AS severity,
       since, span, collections, paused, cause, site
FROM worst
LEFT JOIN (SELECT MIN(minutes.first) AS since FROM minutes JOIN worst ON TRUE
           WHERE minutes.paused >= 0.1 * worst.paused) ON TRUE
JOIN limits ON TRUE LEFT JOIN allocator ON TRUE;

RULE allocation-stalls
TITLE 'Threads are waiting for ZGC to free memory' RANK 24
DESCRIPTION 'ZGC stalls 10 allocations in a minute. The finding is info for 1 to 9 stalls.'
NEEDS jdk.GarbageCollection | jdk.ZAllocationStall
EVIDENCE 'Within {span}, threads waited {stalled} in total to allocate memory. The number of allocation stalls was {stalls}, and the longest took {longest}.'
RESPONSIBLE '[{site} allocates the most memory]'
STACKS 'ALLOCATION_SAMPLES()'
NEXT 'allocation-by-site'
WITH minutes AS (
  SELECT SUM(stalls) AS stalls, SUM(stalled) AS stalled, MAX(longest) AS longest, MIN(first) AS first
  FROM (SELECT BUCKET(endTime, 5s) AS time, COUNT(*) AS stalls, SUM(duration) AS stalled,
               MAX(duration) AS longest, MIN(startTime) AS first
        FROM jdk.ZAllocationStall GROUP BY time)
  GROUP BY BUCKET(WINDOW_END() - time, 1m)),
worst AS (SELECT * FROM minutes ORDER BY stalls DESC LIMIT 1)
SELECT CASE WHEN stalls >= 10 THEN 'warning' ELSE 'info' END AS severity, since, span, stalls, stalled,
       longest, site
FROM worst
LEFT JOIN (SELECT MIN(minutes.first) AS since FROM minutes JOIN worst ON TRUE
           WHERE minutes.stalls >= 0.1 * worst.stalls) ON TRUE
JOIN limits ON TRUE LEFT JOIN allocator ON TRUE;

RULE gc-pressure
TITLE 'GC pauses are taking a large share of the time' RANK 26
DESCRIPTION 'GC pauses take 10% of the worst minute. The finding is critical from 30%, and info from 5%.'
NEEDS jdk.GCPhasePause
EVIDENCE 'Within {span}, GC paused the application for {paused}, which is {share%} of that time. The number of pauses was {pauses}.'
RESPONSIBLE '[{site} allocates the most memory]'
STACKS 'ALLOCATION_SAMPLES()'
NEXT '{view}'
WITH seconds AS (SELECT BUCKET(endTime, 1s) AS time, SUM(duration) AS paused, COUNT(*) AS pauses
                 FROM jdk.GCPhasePause GROUP BY time)
SELECT CASE WHEN paused >= 0.3 * base THEN 'critical' WHEN paused >= 0.1 * base THEN 'warning'
            WHEN paused >= 0.05 * base THEN 'info' END AS severity,
       since, pauses, paused, span, LEAST(1, paused / span) AS share, site,
       CASE WHEN isSampled THEN 'allocation-by-site' ELSE 'gc' END AS "view"
FROM (SELECT SUM(paused) AS paused, SUM(pauses) AS pauses FROM seconds
      GROUP BY BUCKET(WINDOW_END() - time, 1m) ORDER BY paused DESC LIMIT 1)
JOIN (SELECT RUN_START(time, 20s) AS since FROM seconds WHERE paused >= 50ms) ON TRUE
JOIN limits ON TRUE LEFT JOIN allocator ON TRUE;

RULE long-gc-pause
TITLE 'A GC pause took a long time' RANK 28
DESCRIPTION 'A single GC pause takes 1 s. The finding is critical from 10 s.'
NEEDS jdk.GarbageCollection
EVIDENCE 'A garbage collection paused the application for {longestPause}. The collector was {name}, and the cause was {cause}.'
NEXT 'gc'
SELECT CASE WHEN longestPause >= 10s THEN 'critical' ELSE 'warning' END AS severity, startTime AS since,
       name, cause, longestPause
FROM jdk.GarbageCollection WHERE longestPause >= 1s ORDER BY longestPause DESC LIMIT 1;

RULE allocation-rate
TITLE 'Memory is being allocated at a high rate' RANK 48
DESCRIPTION 'In the worst minute, the JVM allocates 250 MB per second for each of its cores, counting at most 8 cores. The finding is info from a quarter of that rate.'
NEEDS ALLOCATION_SAMPLES() | jdk.GCHeapSummary
EVIDENCE 'The JVM allocated memory at about {rate} for {length}.[ {advice}]'
RESPONSIBLE '[{site} allocates the most memory]'
STACKS 'ALLOCATION_SAMPLES()'
NEXT '{view}'
SELECT CASE WHEN rate * (span / base) >= high THEN 'warning' WHEN rate >= high / 4 THEN 'info' END AS severity,
       since, rate, length, site,
       CASE WHEN isSampled IS NULL THEN 'Record with settings=profile to see which code allocates.' END AS advice,
       CASE WHEN isSampled THEN 'allocation-by-site' ELSE 'thread-allocation' END AS "view"
FROM (SELECT COALESCE(bytes / span, rate) AS rate, span, base, since,
             CASE WHEN bytes IS NULL THEN WINDOW_LENGTH() ELSE span END AS length,
             LEAST(COALESCE(cores, 8), 8) * 250MB / 1s AS high
      FROM limits
      LEFT JOIN (SELECT SUM(bytes) AS bytes FROM allocated
                 GROUP BY BUCKET(WINDOW_END() - time, 1m) ORDER BY bytes DESC LIMIT 1) ON TRUE
      JOIN (SELECT RUN_START(time, 5s) AS since FROM allocated JOIN limits ON TRUE
            WHERE bytes >= LEAST(COALESCE(cores, 8), 8) * 250MB / 4) ON TRUE
      LEFT JOIN refilled ON TRUE)
LEFT JOIN allocator ON TRUE;
