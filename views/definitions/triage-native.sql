-- Memory outside the heap.

RULE metaspace
TITLE 'The metaspace is full or growing' RANK 5
DESCRIPTION 'The committed metaspace is 90% of MaxMetaspaceSize. The finding is critical if the metaspace ran out, and info if its usage only rises by 32 MB.'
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
DESCRIPTION 'The resident set size rises by more than the heap can explain. The unexplained part is at least 100 MB, and at least 10% of the latest resident set size.'
NEEDS jdk.ResidentSetSize NEEDS jdk.GCHeapSummary
EVIDENCE 'Within {length}, the JVM''s resident set size rose by {rise} to {size}. At least {outside} of the rise is memory outside the heap.[ {advice}]'
RESPONSIBLE '[the native memory category {type} rose by {tracked}]'
NEXT '{view}'
SELECT CASE WHEN outside >= 100MB AND outside >= 0.1 * size THEN 'warning' END AS severity,
       since, length, rise, size, outside, type, tracked,
       CASE WHEN type IS NULL THEN 'Start the JVM with -XX:NativeMemoryTracking=summary to see whether the JVM itself uses that memory.' END AS advice,
       CASE WHEN type IS NULL THEN 'ResidentSetSize' ELSE 'native-memory-committed' END AS "view"
FROM (SELECT RISE(size) AS rise, RISE_START(size) AS since, LAST(size) AS size, DIFF(endTime) AS length,
             RISE(size) - COALESCE(MAX(heapSpace.committedSize) - FIRST(heapUsed), LAST(initialSize)) AS outside
      FROM jdk.ResidentSetSize | jdk.GCHeapSummary | jdk.GCHeapConfiguration)
LEFT JOIN (SELECT type, RISE(committed) AS tracked FROM jdk.NativeMemoryUsage WHERE type != 'Java Heap'
           GROUP BY type HAVING tracked >= 20MB ORDER BY tracked DESC LIMIT 1) ON TRUE;

-- The container's own figure includes the page cache, which the kernel gives back when it must.
RULE container-memory
TITLE 'The container is near its memory limit' RANK 18
DESCRIPTION 'The JVM''s latest resident set size is 90% of the container''s memory limit. The finding is critical from 97%.'
NEEDS jdk.ResidentSetSize NEEDS jdk.ContainerConfiguration
EVIDENCE 'The JVM''s resident set size is {size}. The JVM can be killed if the container reaches its memory limit of {memoryLimit}.[ The maximum heap size is {heapLimit}.]'
NEXT 'container-memory-usage'
SELECT CASE WHEN LAST(size) >= 0.97 * MAX(memoryLimit) THEN 'critical'
            WHEN LAST(size) >= 0.9 * MAX(memoryLimit) THEN 'warning' END AS severity,
       MIN(endTime) FILTER (WHERE size >= 0.9 * memoryLimit) AS since, LAST(size) AS size,
       MAX(memoryLimit) AS memoryLimit, MAX(heapLimit) AS heapLimit
FROM (SELECT endTime, size FROM jdk.ResidentSetSize) JOIN limits ON TRUE;
