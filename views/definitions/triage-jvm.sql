-- The whole JVM has stopped, for a while or for good.

RULE jvm-died
TITLE 'The JVM died' RANK 2
DESCRIPTION 'The JVM crashed, was killed, or exited with an error. The finding is always critical.'
NEEDS (SELECT COUNT(*) FROM jdk.JVMInformation) ELSE 'the recording does not describe its JVM'
EVIDENCE '{how}, and its data ends at {since}.[ After its last garbage collection, {heap} out of {heapLimit} was in use, which was most of it or far more than a minute before. So it probably ran out of heap.][ Its resident set size was {size}, and its container''s limit {memoryLimit}, so the kernel probably killed it.]'
RESPONSIBLE '[{site} called System.exit][{next.site}, with {next.percent%} of the sampled allocation][ that stayed alive ({next.samples} samples)]'
STACKS 'jdk.Shutdown'
CHARTS 'heap'
NEXT '{view} from={start} | timeline'
SELECT CASE WHEN ending IS NOT NULL OR crash IS NOT NULL THEN 'critical' END AS severity, WINDOW_END() AS since,
       CASE WHEN crash LIKE '%Memory%' THEN 'The JVM ran out of memory and crashed' WHEN crash IS NOT NULL THEN 'The JVM crashed'
            WHEN shutdowns > 0 THEN 'The JVM exited with an error'
            ELSE 'The JVM was killed, crashed or halted' END AS how,
       CASE WHEN isFull THEN heap END AS heap, heapLimit, CASE WHEN size >= 0.9 * memoryLimit * mappings THEN size END AS size, memoryLimit,
       CASE WHEN NOT isFull THEN exiter END AS site, CASE WHEN isFull THEN 'heap-growth-by-site' ELSE 'timeline' END AS "view",
       WINDOW_START() AS start
FROM (SELECT ending, heap, heapLimit, memoryLimit, mappings,
             COALESCE(heap >= 0.7 * capacity OR heap - least >= 0.3 * capacity, FALSE) AS isFull
      FROM life JOIN memory ON TRUE
      JOIN (SELECT MAX_BY(after, ended) AS heap, MIN(after) FILTER (WHERE ended >= WINDOW_END() - 1m) AS least
            FROM collections WHERE after IS NOT NULL) ON TRUE)
JOIN (SELECT LAST(reason) FILTER (WHERE reason IN ('VM Error', 'Crash', 'CrashOnOutOfMemoryError', 'Out of Memory')) AS crash,
             COUNT(*) AS shutdowns, LAST(OWN_FRAME(stackTrace)) AS exiter
      FROM jdk.Shutdown | jdk.DumpReason) ON TRUE
JOIN (SELECT MAX_BY(size, time) AS size FROM resident) ON TRUE;

RULE stood-still
TITLE 'The JVM stood still' RANK 3
DESCRIPTION 'For 4 s, the JVM writes none of the events that it writes each second, and no pause of its own explains that. The finding is critical from 10 s.'
EXPLAINS busy-thread, work-stopped, starved-carriers, slow-name-lookup, leaked-connections, slow-sockets, slow-files, lock-contention, exhausted-pool, exhausted-executor, blocked-event-loop, stuck-threads, slow-call, slow-own-server
NEEDS jdk.CPULoad | jdk.JavaThreadStatistics
EVIDENCE 'The JVM stood still from {since} to {until}, which is about {length}. The usual causes are a stopped process, a frozen container, a paused virtual machine, swapping, and a heap so full that the recorder cannot run.'
CHARTS 'cpu gcPauses'
NEXT 'timeline'
SELECT CASE WHEN length >= 10s THEN 'critical' ELSE 'warning' END AS severity, since, until, FALSE AS ongoing, length
FROM STANDSTILLS() ORDER BY length DESC;

RULE slow-safepoints
TITLE 'Threads are slow to reach a safepoint' RANK 30
DESCRIPTION 'The JVM waits 10% of 30 s for threads to reach safepoints, or 1 s for a single safepoint. Waits under 10 ms do not count.'
EXPLAINS long-safepoints, busy-thread, slow-sockets, slow-files, lock-contention, exhausted-pool, exhausted-executor, blocked-event-loop, stuck-threads, slow-call, slow-own-server
NEEDS jdk.SafepointBegin
EVIDENCE 'Within {length}, the JVM waited {waited} in total for its slowest thread to reach a safepoint, while the other threads were paused. The longest wait took {longest}. The usual causes are a long counted loop, an operation on a huge array, or a machine that is short of CPU.'
RESPONSIBLE '[{next.method} has the most CPU samples]'
CHARTS 'cpu'
NEXT 'hot-application-methods | safepoints'
SELECT CASE WHEN MAX(longest) >= 1s OR peak >= 0.1 * MAX(base) AND until > MAX(ready) THEN 'warning' END AS severity,
       since, until, ongoing, length, SUM(amount) AS waited, MAX(longest) AS longest
FROM EPISODES((SELECT BUCKET(endTime, 1s) AS time, MIN(startTime) AS began, SUM(duration) AS amount, 1s AS threshold,
                      MAX(duration) AS longest
               FROM jdk.SafepointBegin WHERE duration >= 10ms GROUP BY time), 30s)
JOIN life ON TRUE GROUP BY since, until, ongoing, length, peak;

RULE long-safepoints
TITLE 'A VM operation is pausing the application' RANK 32
DESCRIPTION 'One kind of VM operation pauses the application for 10% of 30 s, or for 1 s at once. Garbage collections and operations under 10 ms do not count.'
EXPLAINS slow-sockets, slow-files, lock-contention, exhausted-pool, exhausted-executor, blocked-event-loop, stuck-threads, slow-call, slow-own-server
NEEDS jdk.ExecuteVMOperation
EVIDENCE 'Within {length}, the VM operation {operation} paused the application for {stopped} in total. The longest pause took {longest}.'
RESPONSIBLE '[the thread {caller} last requested the operation]'
NEXT 'vm-operations'
SELECT CASE WHEN MAX(longest) >= 1s OR peak >= 0.1 * MAX(base) THEN 'warning' END AS severity, since, until, ongoing, length,
       key AS operation, SUM(amount) AS stopped, MAX(longest) AS longest, LAST(caller) AS caller
FROM EPISODES((SELECT BUCKET(endTime, 1s) AS time, operation AS key, MIN(startTime) AS began, SUM(duration) AS amount,
                      1s AS threshold, MAX(duration) AS longest, LAST(caller) AS caller
               FROM jdk.ExecuteVMOperation
               WHERE safepoint AND duration >= 10ms AND operation NOT LIKE '%Collect%'
                 AND operation NOT LIKE 'G1%' AND operation NOT LIKE 'ParallelGC%' AND operation NOT LIKE 'CGC%'
                 AND operation NOT LIKE 'CMS%' AND operation NOT LIKE 'Z%' AND operation NOT LIKE 'Shenandoah%'
               GROUP BY 1, 2), 30s)
JOIN life ON TRUE GROUP BY key, since, until, ongoing, length, peak;
