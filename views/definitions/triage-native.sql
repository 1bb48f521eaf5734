-- Memory outside the heap.

RULE metaspace
TITLE 'Classes fill the metaspace' RANK 5
DESCRIPTION 'It is 90% full. Critical if it ran out. Info if it rises by 32 MB'
NEEDS jdk.MetaspaceSummary | jdk.MetaspaceOOM
EVIDENCE '[Classes failed to load for lack of it: {failures}. ][It holds {used}][ of {maximum}][, after a rise of {rise}].'
RESPONSIBLE '[{site} loaded the last class that failed]'
NEXT 'class-loaders'
SELECT CASE WHEN failures > 0 THEN 'critical' WHEN used >= 0.9 * maximum THEN 'warning'
            WHEN rise >= 32MB THEN 'info' END AS severity,
       COALESCE(rising, failed) AS since, failures, used, maximum, rise, site
FROM (SELECT LAST(metaspace.committed) AS used, RISE(metaspace.used) AS rise, RISE_START(metaspace.used) AS rising
      FROM jdk.MetaspaceSummary WHERE when = 'After GC')
JOIN (SELECT NULLIF(COUNT(*), 0) AS failures, MIN(startTime) AS failed, LAST(APPLICATION_FRAME(stackTrace)) AS site
      FROM jdk.MetaspaceOOM) ON TRUE
JOIN (SELECT LAST(value) * 1kB / 1024 AS maximum FROM jdk.UnsignedLongFlag
      WHERE name = 'MaxMetaspaceSize' AND value < 1024GB) ON TRUE;

RULE direct-buffers
TITLE 'Direct buffers take much memory' RANK 14
DESCRIPTION 'They take 90% of their limit. Info if they rise by 64 MB'
NEEDS jdk.DirectBufferStatistics
EVIDENCE '{buffers} buffers hold {used} of {maximum}[, after a rise of {rise}].'
NEXT 'DirectBufferStatistics'
SELECT CASE WHEN LAST(totalCapacity) >= 0.9 * LAST(maxCapacity) THEN 'warning'
            WHEN RISE(totalCapacity) >= 64MB THEN 'info' END AS severity,
       COALESCE(RISE_START(totalCapacity), MIN(endTime) FILTER (WHERE totalCapacity >= 0.9 * maxCapacity)) AS since,
       LAST(count) AS buffers, LAST(totalCapacity) AS used, LAST(maxCapacity) AS maximum, RISE(totalCapacity) AS rise
FROM jdk.DirectBufferStatistics WHERE maxCapacity > 0;

-- A process also grows as its heap is first written to. All of the heap that can have been is
-- taken off: what is committed, less what was in use at the first collection.
RULE native-memory
TITLE 'Memory outside the heap grows' RANK 16
DESCRIPTION 'The resident size rises by 100 MB and a tenth, more than the heap can explain'
NEEDS jdk.ResidentSetSize NEEDS jdk.GCHeapSummary
EVIDENCE 'Within {length}, the resident size rose by {rise}, to {size}. At least {outside} of that is not heap.[ {advice}]'
RESPONSIBLE '[the JVM''s category {type} rose by {tracked}]'
NEXT '{view}'
SELECT CASE WHEN outside >= 100MB AND outside >= 0.1 * size THEN 'warning' END AS severity,
       since, length, rise, size, outside, type, tracked,
       CASE WHEN type IS NULL THEN 'If it is the JVM''s own, -XX:NativeMemoryTracking=summary says which part.' END AS advice,
       CASE WHEN type IS NULL THEN 'ResidentSetSize' ELSE 'native-memory-committed' END AS "view"
FROM (SELECT RISE(size) AS rise, RISE_START(size) AS since, LAST(size) AS size, DIFF(endTime) AS length,
             RISE(size) - COALESCE(MAX(heapSpace.committedSize) - FIRST(heapUsed), LAST(initialSize)) AS outside
      FROM jdk.ResidentSetSize | jdk.GCHeapSummary | jdk.GCHeapConfiguration)
LEFT JOIN (SELECT type, RISE(committed) AS tracked FROM jdk.NativeMemoryUsage WHERE type != 'Java Heap'
           GROUP BY type HAVING tracked >= 20MB ORDER BY tracked DESC LIMIT 1) ON TRUE;

-- The container's own figure includes the page cache, which the kernel gives back when it must.
RULE container-memory
TITLE 'The container is near its memory limit' RANK 18
DESCRIPTION 'The resident size is 90% of the limit. Critical from 97%'
NEEDS jdk.ResidentSetSize NEEDS jdk.ContainerConfiguration
EVIDENCE 'The JVM has {size} resident, and is killed past {memoryLimit}.[ Its heap may take {heapLimit}.]'
NEXT 'container-memory-usage'
SELECT CASE WHEN LAST(size) >= 0.97 * MAX(memoryLimit) THEN 'critical'
            WHEN LAST(size) >= 0.9 * MAX(memoryLimit) THEN 'warning' END AS severity,
       MIN(endTime) FILTER (WHERE size >= 0.9 * memoryLimit) AS since, LAST(size) AS size,
       MAX(memoryLimit) AS memoryLimit, MAX(heapLimit) AS heapLimit
FROM (SELECT endTime, size FROM jdk.ResidentSetSize) JOIN limits ON TRUE;
