-- What only the history shows: a fault that began before the window, and a leak that takes days.
-- A method outside a minute's top eight has at most an eighth of it, and at most all of the others'.

RULE slow-heap-leak
TITLE 'The heap has been growing for hours' RANK 9
DESCRIPTION 'With history: the heap after GC rises for an hour, by 5% of its capacity (info). The finding is a warning if the old generation was collected in the last quarter of that time, and the rise has lasted a day, has filled 75% of the heap, or will fill it in 12 hours.'
EXPLAINS heap-growth, heap-full, out-of-memory, full-gc, allocation-stalls, gc-pressure, long-gc-pause, container-memory
NEEDS jdk.JVMInformation
EVIDENCE 'Within {length}, the low point of heap usage after GC rose by {rise}.[ {doubt}] It is now {latest} out of {heapLimit}.[ At this rate, the heap will be full in about {remaining}.]'
RESPONSIBLE '[{next.site}, with {next.samples} of the sampled objects that stayed alive]'
CHARTS 'heap'
NEXT 'old-objects-by-site | history from={since}'
WITH own AS (
  SELECT time, amount, collections
  FROM HISTORY((SELECT BUCKET(startTime, 10m) AS time, jvmStart, MIN(lowestHeap) AS amount, SUM(oldCollections) AS collections
                FROM jfrview.History WHERE startTime >= jvmStart + 15m AND lowestHeap IS NOT NULL GROUP BY time, jvmStart))
  JOIN (SELECT LAST(jvmStartTime) AS jvmStart FROM jdk.JVMInformation) USING (jvmStart))
SELECT CASE WHEN confirmed AND (length >= 24h OR latest >= 0.75 * capacity OR remaining <= 12h) THEN 'warning' ELSE 'info' END AS severity,
       since, length, rise, latest, heapLimit, CASE WHEN remaining >= 1m THEN remaining END AS remaining,
       CASE WHEN NOT confirmed THEN 'The old generation has not been collected recently, so the growth may be garbage.' END AS doubt
FROM (SELECT since, length, rise, latest, heapLimit, capacity, COALESCE(collected >= since + length * 0.75, FALSE) AS confirmed,
             length * ((capacity - latest) / GREATEST(latest - lowest, 1kB)) AS remaining
      FROM RISES(own) JOIN (SELECT MAX(time) AS collected FROM own WHERE collections > 0) ON TRUE JOIN memory ON TRUE
      WHERE length >= 1h AND rise >= 0.05 * capacity);

-- As in native-memory, all of the heap that can have been written to since is taken off.
RULE slow-leak
TITLE 'A resource has been growing for hours' RANK 17
DESCRIPTION 'With history: for an hour, threads rise by 200, descriptors by 500, or memory outside the heap by 200 MB and by 20% (info). The finding is a warning if the rise has lasted a day.'
EXPLAINS thread-growth, container-memory
NEEDS jdk.JVMInformation
EVIDENCE 'Within {length}, its low point rose by [{more} to {count}][{outside} outside the heap, and the resident set size is now {size}].'
RESPONSIBLE '[{next.site}]'
NEXT '{view} | history from={since}'
WITH own AS (
  SELECT time, threads, descriptors, residentSize, heapCommitted, lowestHeap
  FROM HISTORY((SELECT BUCKET(startTime, 10m) AS time, jvmStart, MIN(threads) AS threads, MIN(descriptors) AS descriptors,
                       MIN(residentSize) AS residentSize, MAX(heapCommitted) AS heapCommitted, MIN(lowestHeap) AS lowestHeap
                FROM jfrview.History WHERE startTime >= jvmStart + 15m GROUP BY time, jvmStart))
  JOIN (SELECT LAST(jvmStartTime) AS jvmStart FROM jdk.JVMInformation) USING (jvmStart))
SELECT CASE WHEN length >= 24h THEN 'warning' ELSE 'info' END AS severity, *
FROM (SELECT 'The number of threads has been growing for hours' AS finding, 'thread-starters' AS "view", since, length,
             rise AS more, latest AS count, NULL AS outside, NULL AS size
      FROM RISES((SELECT time, threads AS amount FROM own)) WHERE rise >= 200
      UNION ALL
      SELECT 'The number of descriptors has been growing for hours', 'descriptor-leaks', since, length, rise, latest, NULL AS a, NULL AS b
      FROM RISES((SELECT time, descriptors AS amount FROM own)) WHERE rise >= 500
      UNION ALL
      SELECT 'Memory outside the heap has been growing for hours', 'process-resources', since, length, NULL AS a, NULL AS b,
             rise - mappings * heap, latest
      FROM RISES((SELECT time, residentSize AS amount FROM own))
      JOIN (SELECT MAX(heapCommitted) - MIN(lowestHeap) AS heap FROM own) ON TRUE JOIN memory ON TRUE
      WHERE rise - mappings * heap >= GREATEST(200MB, 0.2 * lowest))
WHERE length >= 1h;

RULE unusual-cpu
TITLE 'A method uses more CPU than it does at this time of day' RANK 56
DESCRIPTION 'With history: for a minute, an own method has 5 CPU samples a second and 25% of all. That is three times as many as in the two hours around this time on earlier days, and four times as many against all other methods.'
NEEDS CPU_SAMPLES()
NEEDS (SELECT 1 FROM usual_time) ELSE 'the history has under 30 minutes of this time of day'
EVIDENCE 'The method has {rate} CPU samples a second, which is {share%} of all. At this time on earlier days, it had at most {usualRate}.'
RESPONSIBLE '{site}'
STACKS 'CPU_SAMPLES()'
CHARTS 'cpu'
NEXT 'hot-application-methods'
WITH old AS (SELECT * FROM HISTORY((SELECT site AS name, SUM(samples) AS samples FROM jfrview.HistoryCpu
                                    WHERE (NOW() - startTime + 1h) % 24h < 2h AND startTime < NOW() - 12h GROUP BY name)))
SELECT 'warning' AS severity, site, samples / WINDOW_LENGTH() AS rate, samples / ofAll AS share, usual / past AS usualRate
FROM (SELECT site, now.samples AS samples, ofAll, COALESCE(old.samples, 0) + LEAST(others, usualOfAll / 8) AS usual, usualOfAll, past
      FROM (SELECT method || '' AS name, LAST(method) AS site, SUM(samples) AS samples FROM running
            WHERE method IS NOT NULL GROUP BY name) AS now
      LEFT JOIN old USING (name) JOIN (SELECT SUM(samples) AS ofAll FROM running) ON TRUE JOIN usual_time ON TRUE
      JOIN (SELECT SUM(samples) AS usualOfAll, COALESCE(SUM(samples) FILTER (WHERE name = '(other methods)'), 0) AS others FROM old) ON TRUE)
JOIN life ON TRUE
WHERE WINDOW_END() - ready >= 1m AND usualOfAll >= 100 AND samples >= 0.25 * ofAll
  AND samples / WINDOW_LENGTH() >= GREATEST(5 / 1s, 3 * usual / past)
  AND samples * (usualOfAll - usual + 1) >= 4 * (usual + 2) * (ofAll - samples) AND usual <= 0.5 * usualOfAll
ORDER BY samples DESC LIMIT 3;

RULE unusual-waiting
TITLE 'A method waits more than it does at this time of day' RANK 56
DESCRIPTION 'With history: for a minute, three threads on average wait in an own method. That is four times as much as in the two hours around this time on earlier days, beyond any growth in CPU time.'
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
NEEDS (SELECT 1 FROM usual_time) ELSE 'the history has under 30 minutes of this time of day'
EVIDENCE 'On average, {threads} threads waited there. At this time on earlier days, at most {usual} did.'
RESPONSIBLE '{site}'
CHARTS 'threads'
NEXT 'time-by-site'
WITH old AS (SELECT * FROM HISTORY((SELECT site AS name, SUM(waited) AS waited FROM jfrview.HistoryWaiting
                                    WHERE (NOW() - startTime + 1h) % 24h < 2h AND startTime < NOW() - 12h GROUP BY name)))
SELECT 'warning' AS severity, site, path, call, threads, usual
FROM (SELECT site, path, call, threads, (COALESCE(old.waited, 0s) + unseen) / past AS usual, work / usualWork AS growth
      FROM (SELECT site || '' AS name, LAST(site) AS site, SUM(duration) / WINDOW_LENGTH() AS threads,
                   MAX_BY(path, duration) AS path, MAX_BY(call, duration) AS call
            FROM THREAD_TIME() WHERE state NOT IN ('idle', 'running', 'sleep') AND site IS NOT NULL GROUP BY name) AS now
      LEFT JOIN old USING (name) JOIN usual_time ON TRUE JOIN (SELECT AVG(work) / 1s AS work FROM working) ON TRUE
      JOIN (SELECT LEAST(COALESCE(SUM(waited) FILTER (WHERE name = '(other methods)'), 0s), SUM(waited) / 8) AS unseen FROM old) ON TRUE
      WHERE usualWork >= 0.002)
JOIN life ON TRUE
WHERE WINDOW_END() - ready >= 1m AND threads >= 3 AND threads >= 4 * GREATEST(1, growth) * GREATEST(usual, 0.1)
ORDER BY threads DESC LIMIT 3;

RULE unusual-exceptions
TITLE 'More exceptions are created than at this time of day' RANK 61
DESCRIPTION 'With history: for a minute, 50 exceptions are created per second. That is ten times as many as in the two hours around this time on earlier days, beyond any growth in CPU time.'
NEEDS jdk.ExceptionStatistics
NEEDS (SELECT 1 FROM usual_time) ELSE 'the history has under 30 minutes of this time of day'
EVIDENCE '{rate} exceptions are created per second. At this time on earlier days, there were {usualExceptions}.'
RESPONSIBLE '[{next.site}][ (exception class: {next.class})]'
CHARTS 'exceptions'
NEXT 'throwing-methods | exception-count'
SELECT 'warning' AS severity, rate, usualExceptions
FROM (SELECT SUM(exceptions) / (WINDOW_END() - MAX(ready)) AS rate FROM EXCEPTION_COUNTS() JOIN life ON TRUE
      WHERE time > ready HAVING WINDOW_END() - MAX(ready) >= 1m)
JOIN usual_time ON TRUE JOIN (SELECT AVG(work) / 1s AS work FROM working) ON TRUE
WHERE rate >= 50 AND rate >= 10 * GREATEST(1, work / usualWork) * usualExceptions;
