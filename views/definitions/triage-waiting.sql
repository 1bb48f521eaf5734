-- Threads that wait. HOLDUPS() has a row for each cause, with all that it holds up.

RULE deadlock
TITLE 'Threads are deadlocked' RANK 1
DESCRIPTION 'The wait graph has a cycle that lasts, or the most recent thread dump, or deadlock check by the agent or Datadog, shows a deadlock. The finding is always critical.'
EXPLAINS lock-contention, stuck-threads, exhausted-pool, exhausted-executor, thread-growth, work-stopped
NEEDS (SELECT time FROM rounds UNION ALL
       SELECT MAX(endTime) FROM jdk.ThreadDump | jfrview.DeadlockCheck | datadog.Deadlock HAVING MAX(endTime) >= WINDOW_END() - 1m)
ELSE 'the last minute of the window has no thread dump and no thread samples of the agent'
EVIDENCE '[{description}][A deadlock was seen at {dumped}, {age} before the end of the window.][ The thread {waiter} waits for a {lock} that {holder} holds.][ {doubt}]'
RESPONSIBLE '[{site}]'
CHARTS 'blocked threads'
NEXT '{view} from={dumped}'
SELECT 'critical' AS severity, since, until, ongoing, description, NULL AS dumped, NULL AS age, NULL AS waiter, NULL AS lock,
       NULL AS holder, NULL AS doubt, site || '' AS site, path, call, 'blockers' AS "view"
FROM HOLDUPS() WHERE cause = 'deadlock'
UNION ALL
SELECT 'critical', since, NULL AS a, TRUE, NULL AS b, time, GREATEST(0s, WINDOW_END() - time), waiter, lock, holder,
       'The deadlock began some time before it was first seen.', site, path, call, 'ThreadDump'
FROM (SELECT * FROM DEADLOCKS() ORDER BY time DESC, deadlocked DESC LIMIT 1)
JOIN (SELECT MIN(time) AS since FROM DEADLOCKS() WHERE deadlocked) ON TRUE
JOIN (SELECT COUNT(*) AS cycles FROM HOLDUPS() WHERE cause = 'deadlock') ON TRUE
WHERE deadlocked AND cycles = 0;

RULE blocked-finalizer
TITLE 'The finalizer thread is blocked' RANK 4 LOOKBACK
DESCRIPTION 'The thread that runs finalizers or cleaners spends 80% of its time in one wait, so that all later objects of that kind stay on the heap.'
EXPLAINS heap-growth, heap-full, out-of-memory, full-gc, gc-pressure, native-memory, direct-buffers, descriptors
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'threads'
NEXT 'threads'
SELECT *
FROM HOLDUPS() WHERE cause = 'finalizer';

RULE starved-carriers
TITLE 'Pinned virtual threads have taken all carrier threads' RANK 33 LOOKBACK
DESCRIPTION 'Virtual threads wait while they are pinned, and no carrier thread is idle.'
EXPLAINS pinned-threads, lock-contention, stuck-threads, slow-call
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
UNLESS (SELECT 1 FROM before19)
EVIDENCE '{description}'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'threads'
NEXT 'threads'
SELECT *
FROM HOLDUPS() WHERE cause = 'carriers';

RULE blocked-event-loop
TITLE 'An event loop is blocked' RANK 34 LOOKBACK
DESCRIPTION 'Own code on an event loop of Netty or Undertow waits for 40% of a thread''s time, or much longer than before.'
EXPLAINS thread-growth, exception-storm, descriptors
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description} All connections of an event loop stand still while it waits.'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'threads'
NEXT '{view} stack={only} | threads'
SELECT *,
       CASE WHEN stuck THEN 'blockers' ELSE 'time-by-site' END AS "view", CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only
FROM HOLDUPS() WHERE cause = 'event loop';

RULE slow-name-lookup
TITLE 'Looking up host names is slow' RANK 35 LOOKBACK
DESCRIPTION 'Name lookups take half of a thread''s time.'
EXPLAINS thread-growth, exception-storm, lock-contention
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'threads'
NEXT '{view} stack={only} | threads'
SELECT *,
       CASE WHEN stuck THEN 'blockers' ELSE 'time-by-site' END AS "view", CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only
FROM HOLDUPS() WHERE cause = 'lookup';

RULE slow-sockets
TITLE 'A remote host is slow' RANK 36 LOOKBACK
DESCRIPTION 'Socket calls of 250 ms or more take half of a thread''s time, or the calls have become slower. One or two threads that have always read from a peer do not count, unless they serve a request or query a database. The finding is info for a single call of 2 s.'
EXPLAINS thread-growth, exception-storm, descriptors
NEEDS jdk.SocketRead | jdk.SocketWrite
EVIDENCE '{description}[ The calls there took {next.total} in total, and the longest {next.longest}.]'
RESPONSIBLE '{resource}, called from {site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'io threads'
NEXT '{view} stack={only} | threads'
SELECT *, CASE WHEN stuck THEN 'A remote host does not answer' END AS finding,
       CASE WHEN stuck THEN 'blockers' ELSE 'slow-io' END AS "view", CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only
FROM HOLDUPS() WHERE cause = 'socket';

RULE slow-files
TITLE 'File I/O is slow' RANK 37 LOOKBACK
DESCRIPTION 'Calls of 100 ms or more on a file take 25% of a thread''s time, a single call takes 4 s, or the calls have become slower. The finding is info for a single call of 2 s.'
EXPLAINS thread-growth, exception-storm
NEEDS jdk.FileRead | jdk.FileWrite | jdk.FileForce
EVIDENCE '{description}[ The calls there took {next.total} in total, and the longest {next.longest}.]'
RESPONSIBLE '{resource}, accessed from {site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'io threads'
NEXT '{view} stack={only} | threads'
SELECT *, CASE WHEN stuck THEN 'A file call does not return' END AS finding,
       CASE WHEN stuck THEN 'blockers' ELSE 'slow-io' END AS "view", CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only
FROM HOLDUPS() WHERE cause = 'file';

RULE lock-contention
TITLE 'Threads are contending for a lock' RANK 40 LOOKBACK
DESCRIPTION 'On average, one thread is in a wait of 20 ms or more for a lock, or four are in shorter waits, or the waits have grown. The finding is info from a quarter of a thread.'
EXPLAINS thread-growth, exception-storm, descriptors
NEEDS LOCK_SAMPLES()
NEEDS (SELECT time FROM rounds UNION ALL
       SELECT MAX(time) FROM (SELECT endTime AS time FROM jdk.CPULoad)
       JOIN (SELECT COUNT(*) AS virtual FROM CPU_SAMPLES() WHERE thread.virtual) ON TRUE
       JOIN (SELECT COUNT(*) AS carriers FROM jdk.ThreadAllocationStatistics | jdk.ThreadStart
             WHERE thread LIKE 'VirtualThread-%') ON TRUE
       HAVING COALESCE(MAX(virtual + carriers), 0) = 0)
ELSE 'JFR does not record the waits of virtual threads, and the window has no recent thread samples of the agent'
EVIDENCE '{description}[ The waits there took {next.total} in total, and the longest {next.longest}.][ In all, threads spent {next.total} in {holder}.]'
RESPONSIBLE '{site}[, for {caller}], at {resource}[. It keeps {client} waiting]'
CHARTS 'blocked threads'
NEXT '{view} stack={only} | threads'
SELECT *, CASE WHEN stuck THEN 'Threads are stuck behind a lock' END AS finding,
       CASE WHEN stuck THEN 'blockers' WHEN site = waiterSite THEN 'blocked-by-site' ELSE 'time-by-site' END AS "view",
       CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only, NULLIF(site, waiterSite) AS holder
FROM HOLDUPS() WHERE cause = 'lock';

RULE exhausted-pool
TITLE 'A pool or queue is exhausted' RANK 45 LOOKBACK
DESCRIPTION 'Threads wait half a second or more for a connection, a permit or room in a queue, or longer than before, and other threads have what they need.'
EXPLAINS thread-growth, exception-storm, descriptors
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}[ The waits there took {next.total} in total, and the longest {next.longest}.][ In all, threads spent {next.total} in {holder}.]'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'blocked threads'
NEXT '{view} stack={only} | threads'
SELECT *,
       CASE WHEN stuck THEN 'blockers' WHEN site = waiterSite THEN 'blocked-by-site' ELSE 'time-by-site' END AS "view",
       CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only, NULLIF(site, waiterSite) AS holder
FROM HOLDUPS() WHERE cause = 'pool';

RULE leaked-connections
TITLE 'A pool is empty, and nobody is using its items' RANK 46 LOOKBACK
DESCRIPTION 'Threads wait like that for a pool, and no thread is seen to use its items.'
EXPLAINS thread-growth, exception-storm, descriptors
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}'
RESPONSIBLE '{site}, at {resource}[. It keeps {client} waiting]'
CHARTS 'blocked threads'
NEXT '{view} stack={only} | threads'
SELECT *,
       CASE WHEN stuck THEN 'blockers' WHEN site = waiterSite THEN 'blocked-by-site' ELSE 'time-by-site' END AS "view",
       CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only, NULLIF(site, waiterSite) AS holder
FROM HOLDUPS() WHERE cause = 'leak';

RULE exhausted-executor
TITLE 'All threads of an executor are held up' RANK 47 LOOKBACK
DESCRIPTION 'No worker of an executor is idle, and they sleep or wait for a future, or other threads wait for their results.'
EXPLAINS thread-growth, exception-storm, heap-growth
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'threads'
NEXT '{view} stack={only} | threads'
SELECT *,
       CASE WHEN stuck THEN 'blockers' ELSE 'time-by-site' END AS "view", CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only
FROM HOLDUPS() WHERE cause = 'executor';

RULE stuck-threads
TITLE 'Threads are stuck' RANK 50 LOOKBACK
DESCRIPTION 'A request has been in one wait for 10 s, or three other threads have been waiting for a future that long, or threads that had work are now stuck at a new place.'
EXPLAINS thread-growth, exception-storm, descriptors, pinned-threads
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'threads'
NEXT 'threads'
SELECT *
FROM HOLDUPS() WHERE cause = 'stuck';

RULE slow-call
TITLE 'A method has begun to wait much longer' RANK 55 LOOKBACK
DESCRIPTION 'A sleep or a wait for a future takes a second of a request, or five times as much of the time as before.'
EXPLAINS thread-growth
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}[ The time there was {next.total} in total.]'
RESPONSIBLE '{site}[, for {caller}][. It keeps {client} waiting]'
CHARTS 'threads'
NEXT '{view} stack={only} | threads'
SELECT *,
       CASE WHEN stuck THEN 'blockers' ELSE 'time-by-site' END AS "view", CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only
FROM HOLDUPS() WHERE cause = 'slow';

RULE slow-own-server
TITLE 'A server in this JVM is slow' RANK 68 LOOKBACK
DESCRIPTION 'As slow-sockets, for calls to a port of the JVM itself, if none of its other threads is held up.'
EXPLAINS thread-growth, descriptors
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description} This JVM itself listens on that port.'
RESPONSIBLE '{resource}, called from {site}[, for {caller}]'
CHARTS 'io threads'
NEXT '{view} stack={only} | threads'
SELECT *, CASE WHEN stuck THEN 'A server in this JVM does not answer' END AS finding,
       CASE WHEN stuck THEN 'blockers' ELSE 'slow-io' END AS "view", CASE WHEN NOT stuck THEN COALESCE(caller, site) END AS only
FROM HOLDUPS() WHERE cause = 'own server';

RULE work-stopped
TITLE 'Threads that had work have stopped' RANK 72 LOOKBACK
DESCRIPTION 'A thread that is alone in its pool had work for 12 s and has since ended, while others go on. The finding is info for other pools whose work has stopped.'
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
EVIDENCE '{description}'
RESPONSIBLE '{pool}, which was in {site}[, for {caller}]'
CHARTS 'threads'
NEXT 'time-by-site thread={pool} from={start} | timeline'
SELECT *, WINDOW_START() AS start
FROM HOLDUPS() WHERE cause = 'stopped';

RULE pinned-threads
TITLE 'Pinned virtual threads are blocking their carrier threads' RANK 54
DESCRIPTION 'Virtual threads are pinned in one own method for 25% of 30 s, summed over all threads. The finding is info for any less pinning.'
EXPLAINS slow-call
NEEDS jdk.VirtualThreadPinned
UNLESS (SELECT 1 FROM before19)
EVIDENCE 'Within {length}, virtual threads were pinned to their carrier threads for {total} in total. The longest pinning took {longest}.[ The JVM gave this reason: {reason}.]'
RESPONSIBLE '[{site}]'
STACKS 'jdk.VirtualThreadPinned'
CHARTS 'threads'
NEXT 'pinned-threads'
SELECT CASE WHEN peak >= 0.25 * MAX(base) THEN 'warning' ELSE 'info' END AS severity, since, until, ongoing, length,
       SUM(amount) AS total, MAX(longest) AS longest, LAST(reason) AS reason, key AS site
FROM EPISODES((SELECT BUCKET(endTime, 1s) AS time, OWN_FRAME(stackTrace) || '' AS key, MIN(startTime) AS began,
                      SUM(duration) AS amount, 1ms AS threshold, MAX(duration) AS longest, LAST(pinnedReason) AS reason
               FROM jdk.VirtualThreadPinned GROUP BY 1, 2), 30s)
JOIN life ON TRUE GROUP BY key, since, until, ongoing, length, peak;
