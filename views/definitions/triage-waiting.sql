-- A wait is recorded when it ends, and counts wholly in that minute.

-- So threads that wait for each other for ever show only in a thread dump, or in the agent's check.
RULE deadlock
TITLE 'Threads are deadlocked' RANK 1
DESCRIPTION 'The most recent thread dump, or deadlock check by the agent or Datadog, shows a deadlock. The finding is always critical.'
NEEDS jdk.ThreadDump | jfrview.DeadlockCheck | datadog.Deadlock
NEEDS (SELECT COUNT(*) FROM jdk.ThreadDump | jfrview.DeadlockCheck | datadog.Deadlock
       HAVING MAX(endTime) >= WINDOW_END() - 1m)
ELSE 'the last minute of the window has no thread dump and no deadlock check by the agent'
EVIDENCE 'A deadlock was seen at {dumped}, {age} before the end of the window. The thread {waiter} waits for a {lock} that {holder} holds. The deadlock began some time before it was first seen.'
RESPONSIBLE '[{site}]'
NEXT 'ThreadDump from={dumped}'
SELECT 'critical' AS severity, since, time AS dumped, GREATEST(0s, WINDOW_END() - time) AS age, waiter, lock, holder, site,
       path, call
FROM (SELECT * FROM DEADLOCKS() ORDER BY time DESC, deadlocked DESC LIMIT 1)
JOIN (SELECT MIN(time) AS since FROM DEADLOCKS() WHERE deadlocked) ON TRUE
WHERE deadlocked;

RULE slow-safepoints
TITLE 'Threads are slow to reach a safepoint' RANK 30
DESCRIPTION 'In the worst minute, the JVM waits 10% of the time for threads to reach safepoints, or 1 s for a single safepoint. Waits under 10 ms do not count.'
NEEDS jdk.SafepointBegin
EVIDENCE 'Within {span}, the JVM waited {waited} in total for its slowest thread to reach a safepoint, while the other threads were paused. The longest wait took {longest}. The usual causes are a long counted loop, an operation on a huge array, or a machine that is short of CPU.'
RESPONSIBLE '[{site} has the most CPU samples]'
STACKS 'CPU_SAMPLES()'
NEXT 'safepoints'
WITH minutes AS (SELECT SUM(duration) AS waited, MAX(duration) AS longest, MIN(startTime) AS first
                 FROM (SELECT startTime, endTime, duration FROM jdk.SafepointBegin WHERE duration >= 10ms)
                 GROUP BY BUCKET(WINDOW_END() - endTime, 1m)),
worst AS (SELECT * FROM minutes ORDER BY waited DESC LIMIT 1)
SELECT CASE WHEN longest >= 1s OR waited >= 0.1 * base THEN 'warning' END AS severity, since, span, waited,
       longest, method AS site
FROM worst
LEFT JOIN (SELECT MIN(minutes.first) AS since FROM minutes JOIN worst ON TRUE
           WHERE minutes.waited >= 0.1 * worst.waited) ON TRUE
JOIN limits ON TRUE
LEFT JOIN (SELECT method FROM running ORDER BY samples DESC LIMIT 1) ON TRUE;

RULE long-safepoints
TITLE 'A VM operation is pausing the application' RANK 32
DESCRIPTION 'In the worst minute, one kind of VM operation pauses the application for 10% of the time, or for 1 s at once. Garbage collections and operations under 10 ms do not count.'
NEEDS jdk.ExecuteVMOperation
EVIDENCE 'Within {span}, the VM operation {operation} paused the application for {stopped} in total. The longest pause took {longest}.'
RESPONSIBLE '[the thread {caller} last requested the operation]'
NEXT 'vm-operations'
WITH minutes AS (
  SELECT operation, SUM(duration) AS stopped, MAX(duration) AS longest, MIN(startTime) AS first, LAST(caller) AS caller
  FROM (SELECT startTime, endTime, duration, operation, caller FROM jdk.ExecuteVMOperation
        WHERE safepoint AND duration >= 10ms AND operation NOT LIKE '%Collect%'
          AND operation NOT LIKE 'G1%' AND operation NOT LIKE 'ParallelGC%' AND operation NOT LIKE 'CGC%'
          AND operation NOT LIKE 'CMS%' AND operation NOT LIKE 'Z%' AND operation NOT LIKE 'Shenandoah%')
  GROUP BY operation, BUCKET(WINDOW_END() - endTime, 1m)),
worst AS (SELECT * FROM minutes ORDER BY stopped DESC LIMIT 1)
SELECT CASE WHEN longest >= 1s OR stopped >= 0.1 * base THEN 'warning' END AS severity, since, span,
       operation, stopped, longest, caller
FROM worst
LEFT JOIN (SELECT MIN(minutes.first) AS since FROM minutes JOIN worst USING (operation)
           WHERE minutes.stopped >= 0.1 * worst.stopped) ON TRUE
JOIN limits ON TRUE;

RULE pinned-threads
TITLE 'Pinned virtual threads are blocking their carrier threads' RANK 50
DESCRIPTION 'Virtual threads are pinned in one application method for 25% of the worst minute, summed over all threads. The finding is info for any less pinning.'
NEEDS jdk.VirtualThreadPinned
EVIDENCE 'Within {span}, virtual threads were pinned to their carrier threads for {total} in total. The longest pinning took {longest}.[ The JVM gave this reason: {reason}.]'
RESPONSIBLE '[{site}]'
STACKS 'jdk.VirtualThreadPinned'
NEXT 'pinned-threads'
WITH minutes AS (
  SELECT site, SUM(total) AS total, MAX(longest) AS longest, LAST(reason) AS reason, MIN(first) AS first
  FROM (SELECT BUCKET(endTime, 5s) AS time, OWN_FRAME(stackTrace) || '' AS site,
               SUM(duration) AS total, MAX(duration) AS longest, LAST(pinnedReason) AS reason, MIN(startTime) AS first
        FROM jdk.VirtualThreadPinned GROUP BY 1, 2)
  GROUP BY site, BUCKET(WINDOW_END() - time, 1m)),
worst AS (SELECT * FROM minutes ORDER BY total DESC LIMIT 1)
SELECT CASE WHEN total >= 0.25 * base THEN 'warning' ELSE 'info' END AS severity,
       COALESCE(since, first) AS since, span, total, longest, reason, site
FROM worst
LEFT JOIN (SELECT MIN(minutes.first) AS since FROM minutes JOIN worst USING (site)
           WHERE minutes.total >= 0.1 * worst.total) ON TRUE
JOIN limits ON TRUE;

-- A server that waits for a client's next request is well. Such a client has a high port.
RULE slow-sockets
TITLE 'A remote host is slow' RANK 52
DESCRIPTION 'In the worst minute, three socket calls of 250 ms or more to one host and port take half of the time, summed over all threads (warning), or a single call takes 2 s (info). Calls with no application code on the stack do not count, nor do reads from a port above 32767 unless the address is loopback.'
NEEDS jdk.SocketRead | jdk.SocketWrite
EVIDENCE 'Within {span}, slow socket calls (250 ms or more) to one host and port took {total} in total. The number of such calls recorded was {calls}, and the longest took {longest}.'
RESPONSIBLE '{peer}, called from {site}'
STACKS 'jdk.SocketRead | jdk.SocketWrite'
NEXT 'slow-io'
WITH slow AS (SELECT BUCKET(endTime, 5s) AS time, COALESCE(NULLIF(host, ''), address) || ':' || port AS peer,
                     LAST(OWN_FRAME(stackTrace)) AS site, COUNT(*) AS calls, SUM(duration) AS total,
                     MAX(duration) AS longest, MIN(startTime) AS first
              FROM jdk.SocketRead | jdk.SocketWrite
              WHERE duration >= 250ms AND OWN_FRAME(stackTrace) IS NOT NULL
                AND (port < 32768 OR eventType LIKE '%Write' OR address LIKE '127.%' OR address = '0:0:0:0:0:0:0:1')
              GROUP BY 1, 2)
SELECT CASE WHEN calls >= 3 AND total >= 0.5 * base THEN 'warning' WHEN longest >= 2s THEN 'info' END AS severity,
       since, span, calls, total, longest, peer, site
FROM (SELECT peer, SUM(calls) AS calls, SUM(total) AS total, MAX(longest) AS longest, LAST(site) AS site FROM slow
      GROUP BY peer, BUCKET(WINDOW_END() - time, 1m) ORDER BY calls >= 3 DESC, total DESC LIMIT 1)
JOIN (SELECT peer, RUN_START(first, 30s) AS since FROM slow GROUP BY peer) USING (peer)
JOIN limits ON TRUE;

-- Standard input and the pipes of child processes have no path.
RULE slow-files
TITLE 'File I/O is slow' RANK 54
DESCRIPTION 'In the worst minute, calls of 100 ms or more on one file take 25% of the time, summed over all threads, or a single call takes 4 s. The finding is info if a single call takes 2 s.'
NEEDS jdk.FileRead | jdk.FileWrite | jdk.FileForce
EVIDENCE 'Within {span}, slow I/O calls (100 ms or more) on one file took {total} in total. The number of such calls recorded was {calls}, and the longest took {longest}.'
RESPONSIBLE '{path}[, accessed from {site}]'
STACKS 'jdk.FileRead | jdk.FileWrite | jdk.FileForce'
NEXT 'slow-io'
WITH slow AS (SELECT BUCKET(endTime, 5s) AS time, path, LAST(OWN_FRAME(stackTrace)) AS site,
                     COUNT(*) AS calls, SUM(duration) AS total, MAX(duration) AS longest, MIN(startTime) AS first
              FROM jdk.FileRead | jdk.FileWrite | jdk.FileForce
              WHERE duration >= 100ms AND path NOT IN ('', 'N/A') GROUP BY 1, 2)
SELECT CASE WHEN total >= 0.25 * base OR longest >= 4s THEN 'warning' WHEN longest >= 2s THEN 'info' END AS severity,
       since, span, calls, total, longest, path, site
FROM (SELECT path, SUM(calls) AS calls, SUM(total) AS total, MAX(longest) AS longest, LAST(site) AS site FROM slow
      GROUP BY path, BUCKET(WINDOW_END() - time, 1m) ORDER BY total DESC LIMIT 1)
JOIN (SELECT path, RUN_START(first, 30s) AS since FROM slow GROUP BY path) USING (path)
JOIN limits ON TRUE;

RULE lock-contention
TITLE 'Threads are contending for a lock' RANK 56
DESCRIPTION 'Recorded waits for locks of one class take 100% of the worst minute, summed over all threads, as if one thread were always waiting. The finding is critical from 20 times that, and info from 25%.'
NEEDS LOCK_SAMPLES()
EVIDENCE 'Lock waits that ended within a period of {span} took {total} in total. The number of waits recorded was {waits}, and the longest took {longest}.'
RESPONSIBLE 'a lock of class {class}[, with the most waiting in {site}][; the thread {holder} held the lock last]'
STACKS 'LOCK_SAMPLES()'
NEXT 'blocked-by-site'
WITH waits AS (SELECT BUCKET(endTime, 5s) AS time, class,
                      OWN_FRAME(stackTrace) AS site, COUNT(*) AS waits, SUM(duration) AS total,
                      MAX(duration) AS longest, MIN(startTime) AS first, LAST(previousOwner) AS holder
               FROM LOCK_SAMPLES() GROUP BY 1, 2, 3)
SELECT CASE WHEN total >= 20 * base THEN 'critical' WHEN total >= base THEN 'warning'
            WHEN total >= 0.25 * base THEN 'info' END AS severity,
       since, span, waits, total, longest, class, site, holder
FROM (SELECT class, SUM(waits) AS waits, SUM(total) AS total, MAX(longest) AS longest FROM waits
      GROUP BY class, BUCKET(WINDOW_END() - time, 1m) ORDER BY total DESC LIMIT 1)
JOIN (SELECT class, site, SUM(total) AS ofSite, RUN_START(first, 15s) AS since, LAST(holder) AS holder
      FROM waits GROUP BY class, site) USING (class)
JOIN limits ON TRUE ORDER BY ofSite DESC LIMIT 1;

RULE thread-growth
TITLE 'The number of threads keeps growing' RANK 70
DESCRIPTION 'The number of platform threads rises by 50 or more within the window, measured over at least 5 s.'
NEEDS jdk.JavaThreadStatistics
EVIDENCE 'Within {length}, the low point of the thread count rose by {rise}. The JVM now has {threads} platform threads.'
RESPONSIBLE '[{site} started the most threads ({started})][, such as {thread}]'
STACKS 'jdk.ThreadStart'
NEXT 'thread-start'
SELECT CASE WHEN rise >= 50 AND length >= 5s THEN 'warning' END AS severity, since, length, rise, threads,
       site, started, CASE WHEN site IS NOT NULL THEN thread END AS thread
FROM (SELECT RISE(activeCount) AS rise, RISE_START(activeCount) AS since, LAST(activeCount) AS threads,
             DIFF(endTime) AS length
      FROM jdk.JavaThreadStatistics)
LEFT JOIN (SELECT OWN_FRAME(stackTrace) AS site, COUNT(*) AS started, LAST(thread) AS thread
           FROM jdk.ThreadStart GROUP BY site ORDER BY started DESC LIMIT 1) ON TRUE;
