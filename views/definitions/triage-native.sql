-- Memory outside the heap, descriptors and threads.

RULE metaspace
TITLE 'The metaspace is full or growing' RANK 5
DESCRIPTION 'The committed metaspace is 90% of MaxMetaspaceSize. The finding is critical if the metaspace ran out, and info if its usage only rises by 32 MB.'
EXPLAINS full-gc, gc-pressure, long-gc-pause, native-memory, errors
NEEDS jdk.MetaspaceSummary | jdk.MetaspaceOOM
EVIDENCE 'The metaspace holds class metadata.[ It ran out of space, and the number of failed allocations was {failures}.][ It now takes {used}.][ Its limit is {maximum}.][ Its usage rose by {rise} within the window.]'
RESPONSIBLE '[{site} was loading a class when the metaspace last ran out]'
STACKS 'jdk.MetaspaceOOM'
NEXT 'class-loaders'
SELECT CASE WHEN failures > 0 THEN 'critical' WHEN used >= 0.9 * maximum THEN 'warning'
            WHEN rise >= 32MB THEN 'info' END AS severity,
       COALESCE(rising, failed) AS since, failures, used, maximum, rise, site
FROM (SELECT LAST(metaspace.committed) AS used, RISE(metaspace.used) AS rise, RISE_START(metaspace.used) AS rising
      FROM jdk.MetaspaceSummary WHERE when = 'After GC')
JOIN (SELECT NULLIF(COUNT(*), 0) AS failures, MIN(startTime) AS failed, LAST(OWN_FRAME(stackTrace)) AS site
      FROM jdk.MetaspaceOOM) ON TRUE
JOIN (SELECT LAST(value) * 1kB / 1024 AS maximum FROM jdk.UnsignedLongFlag
      WHERE name = 'MaxMetaspaceSize' AND value < 1024GB) ON TRUE;

RULE direct-buffers
TITLE 'Direct buffers are near their limit or growing' RANK 14
DESCRIPTION 'Direct buffers take 90% of the direct memory limit. The finding is info if their total size only rises by 64 MB.'
EXPLAINS system-gc, native-memory
NEEDS jdk.DirectBufferStatistics
EVIDENCE 'Direct buffers take {used} of the {maximum} allowed.[ Their total size rose by {rise} within the window.] The number of buffers is {buffers}.'
NEXT 'DirectBufferStatistics'
SELECT CASE WHEN LAST(totalCapacity) >= 0.9 * LAST(maxCapacity) THEN 'warning'
            WHEN RISE(totalCapacity) >= 64MB THEN 'info' END AS severity,
       COALESCE(RISE_START(totalCapacity), MIN(endTime) FILTER (WHERE totalCapacity >= 0.9 * maxCapacity)) AS since,
       LAST(count) AS buffers, LAST(totalCapacity) AS used, LAST(maxCapacity) AS maximum, RISE(totalCapacity) AS rise
FROM jdk.DirectBufferStatistics WHERE maxCapacity > 0;

-- A process also grows as its heap is first written to. All of the heap that can have been is
-- taken off: what is committed, less what was in use at the first collection.
RULE native-memory
TITLE 'Memory outside the heap is growing' RANK 16
DESCRIPTION 'After start-up, the resident set size rises by more than the heap can explain. The unexplained part is at least 100 MB, and at least 10% of the latest resident set size.'
EXPLAINS container-memory
NEEDS (SELECT COUNT(*) FROM resident) ELSE 'the recording does not have the resident set size'
NEEDS jdk.GCHeapSummary
EVIDENCE 'Within {length}, the JVM''s resident set size rose by {rise} to {latest}. At least {outside} of the rise is memory outside the heap.[ {advice}]'
RESPONSIBLE '[the native memory category {type} rose by {tracked}]'
NEXT '{view}'
SELECT CASE WHEN outside >= 100MB AND outside >= 0.1 * latest THEN 'warning' END AS severity,
       since, length, rise, latest, outside, type, tracked,
       CASE WHEN mappings > 1 THEN 'With this collector, the resident set size counts the heap three times.'
            WHEN type IS NULL THEN 'Start the JVM with -XX:NativeMemoryTracking=summary to see whether the JVM itself uses that memory.' END AS advice,
       CASE WHEN type IS NOT NULL THEN 'native-memory-committed' WHEN time IS NULL THEN 'ResidentSetSize' ELSE 'process-resources' END AS "view"
FROM (SELECT since, length, rise, latest, mappings, rise - mappings * heap AS outside
      FROM RISES((SELECT time, size AS amount FROM resident JOIN life ON TRUE WHERE time >= ready))
      JOIN (SELECT COALESCE(MAX(heapSpace.committedSize) - FIRST(heapUsed), LAST(initialSize)) AS heap
            FROM jdk.GCHeapSummary | jdk.GCHeapConfiguration) ON TRUE
      JOIN memory ON TRUE)
LEFT JOIN rounds ON TRUE
LEFT JOIN (SELECT type, RISE(committed) AS tracked FROM jdk.NativeMemoryUsage WHERE type != 'Java Heap'
           GROUP BY type HAVING tracked >= 20MB ORDER BY tracked DESC LIMIT 1) ON TRUE;

-- The container's own figure includes the page cache, which the kernel gives back when it must.
RULE container-memory
TITLE 'The container is near its memory limit' RANK 18
DESCRIPTION 'The JVM''s latest resident set size is 90% of the container''s memory limit. The finding is critical from 97%.'
NEEDS (SELECT COUNT(*) FROM resident) ELSE 'the recording does not have the resident set size'
NEEDS jdk.ContainerConfiguration
UNLESS (SELECT COUNT(*) FROM jdk.ContainerConfiguration HAVING COUNT(*) > 0 AND COALESCE(LAST(memoryLimit) <= 0, TRUE))
EVIDENCE 'The JVM''s resident set size is {size}. The JVM can be killed if the container reaches its memory limit of {memoryLimit}.[ The maximum heap size is {heapLimit}.]'
NEXT 'container-memory-usage'
SELECT CASE WHEN MAX_BY(size, time) >= 0.97 * MAX(memoryLimit) THEN 'critical'
            WHEN MAX_BY(size, time) >= 0.9 * MAX(memoryLimit) THEN 'warning' END AS severity,
       MIN(time) FILTER (WHERE size >= 0.9 * memoryLimit) AS since, MAX_BY(size, time) AS size,
       MAX(memoryLimit) AS memoryLimit, MAX(heapLimit) AS heapLimit
FROM (SELECT time, GREATEST(size - (mappings - 1) * COALESCE(committed, heapLimit, 0kB), size / mappings) AS size, memoryLimit, heapLimit
      FROM resident JOIN memory ON TRUE
      JOIN (SELECT MAX(heapSpace.committedSize) AS committed FROM jdk.GCHeapSummary) ON TRUE);

RULE descriptors
TITLE 'The process is leaking file descriptors' RANK 8
DESCRIPTION 'The process has 80% of the descriptors that it may have, or their number rises by 50. The finding is critical from 95%. It is info if the rise is mostly of sockets, and of fewer than 500, and would take an hour to reach the limit.'
EXPLAINS exception-storm, errors
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE 'The process has {open} descriptors open[, of the {allowed} that it may have]. Sockets are {sockets} of them, and files {files}.[ Within {length}, their number rose by {growth}.][ The file {file} is open {times} times.]'
RESPONSIBLE '[{next.site}][, which opens {next.target}]'
NEXT 'descriptor-leaks | process-resources'
WITH counts AS (SELECT time, sockets + files + pipes + otherDescriptors AS amount, sockets, files, descriptorLimit, commonestPath, commonestCount
                FROM PROCESS())
SELECT CASE WHEN open >= 0.95 * allowed THEN 'critical' WHEN open >= 0.8 * allowed THEN 'warning'
            WHEN rise < 50 OR rise IS NULL THEN NULL
            WHEN rise >= 500 OR others >= rise / 2 OR length * ((allowed - open) / rise) < 1h THEN 'warning' ELSE 'info' END AS severity,
       CASE WHEN open >= 0.8 * allowed THEN 'The process is running out of file descriptors' END AS finding,
       COALESCE(since, crowded) AS since, open, allowed, sockets, files, length, latest - lowest AS growth, file, CASE WHEN times >= 10 THEN times END AS times
FROM (SELECT LAST(amount) AS open, LAST(descriptorLimit) AS allowed, LAST(sockets) AS sockets, LAST(files) AS files,
             LAST(commonestPath) AS file, LAST(commonestCount) AS times, LAST(amount - sockets) - MIN(amount - sockets) AS others,
             MIN(time) FILTER (WHERE amount >= 0.8 * descriptorLimit) AS crowded
      FROM counts)
LEFT JOIN RISES((SELECT time, amount FROM counts JOIN life ON TRUE WHERE time >= ready)) ON TRUE;

-- A service has many pools that fill, and a leak has one name. An executor's workers come and go
-- with the load.
RULE thread-growth
TITLE 'The number of threads keeps growing' RANK 70
DESCRIPTION 'After start-up, the number of platform threads rises by 50, and threads of one name make up 50 of it. For the workers of one executor, it takes 250.'
EXPLAINS native-memory
NEEDS jdk.JavaThreadStatistics NEEDS jdk.ThreadStart
EVIDENCE 'Within {length}, the low point of the thread count rose by {rise}. The JVM now has {latest} platform threads.'
RESPONSIBLE '[{site}, which starts ]threads such as {thread}, of which there are now {alive} more'
STACKS 'jdk.ThreadStart'
CHARTS 'threads'
NEXT 'thread-starters | thread-start'
WITH turns AS (
  SELECT BUCKET(endTime, 2s) AS time, POOL(thread) AS pool, COUNT(*) FILTER (WHERE eventType LIKE '%Start') AS started,
         COUNT(*) FILTER (WHERE eventType LIKE '%End') AS ended, LAST(OWN_FRAME(stackTrace)) AS site, LAST(thread) AS thread,
         LAST(HAS_FRAME(stackTrace, '%ThreadPoolExecutor.addWorker%')) OR LAST(thread LIKE '%-exec-%') AS isWorker
  FROM jdk.ThreadStart | jdk.ThreadEnd WHERE NOT COALESCE(thread.virtual, FALSE) GROUP BY time, pool)
SELECT 'warning' AS severity, since, length, rise, latest, SUM(started - ended) AS alive, MAX_BY(site, started) AS site,
       MAX_BY(thread, started) AS thread
FROM RISES((SELECT time, amount FROM (SELECT endTime AS time, activeCount AS amount FROM jdk.JavaThreadStatistics)
            JOIN life ON TRUE WHERE time >= ready))
JOIN turns ON TRUE WHERE rise >= 50 AND length >= 5s AND time + 2s > since
GROUP BY since, length, rise, latest, CASE WHEN pool LIKE 'pool-%-thread-*' THEN 'pool' ELSE pool END
HAVING alive >= CASE WHEN MAX_BY(isWorker, started) AND COUNT(DISTINCT pool) < 10 THEN 250 ELSE 50 END
ORDER BY alive DESC LIMIT 1;
