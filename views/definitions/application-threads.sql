VIEW thread-count
TITLE 'Java Thread Statistics'
DESCRIPTION 'The number of platform threads over time'
COLUMNS time 'Time', active 'Active Threads', daemon 'Daemon Threads',
        accumulated 'Accumulated Threads', peak 'Peak Threads'
SELECT startTime AS time, activeCount AS active, daemonCount AS daemon,
       accumulatedCount AS accumulated, peakCount AS peak
FROM jdk.JavaThreadStatistics ORDER BY time;

VIEW thread-cpu-load
TITLE 'Thread CPU Load'
DESCRIPTION 'Each thread''s latest CPU load, as a share of all processors'
COLUMNS thread 'Thread', system 'System', user 'User'
SELECT eventThread AS thread, LAST(system) AS system, LAST(user) AS user
FROM jdk.ThreadCPULoad GROUP BY thread ORDER BY user DESC;

-- A thread that has not ended runs indefinitely. Of one that began earlier, the time is unknown.
VIEW thread-start
TITLE 'Platform Thread Start by Method'
DESCRIPTION 'The code that started each platform thread, and how long the thread ran'
COLUMNS start 'Start Time', stackTrace 'Stack Trace', thread 'Thread', duration 'Duration' LEFT
SELECT start, stackTrace, thread,
       CASE WHEN finish IS NULL THEN INDEFINITE ELSE finish - start END AS duration
FROM (SELECT eventThread AS thread,
             FIRST(startTime) FILTER (WHERE eventType LIKE '%Start') AS start,
             FIRST(stackTrace) FILTER (WHERE eventType LIKE '%Start') AS stackTrace,
             LAST(startTime) FILTER (WHERE eventType LIKE '%End') AS finish
      FROM jdk.ThreadStart | jdk.ThreadEnd GROUP BY thread
      -- An end has no stack, and must not be filtered away from its start.
      HAVING COUNT(*) FILTER (WHERE IS_SELECTED()) > 0)
ORDER BY duration DESC;
