-- Who uses the CPU, and for what.

-- More work raises all methods alike, so this goes by the odds of a sample being in the method.
RULE hot-method
TITLE 'A method has begun to use much more CPU' RANK 43 LOOKBACK
DESCRIPTION 'For 8 s, an own method has samples in most seconds, 5 a second on average (a tenth of a core), and 25% of all samples. That is four times as much as before, both in itself and against all other methods.'
EXPLAINS cpu-saturation, container-throttling, busy-thread, slow-call, slow-own-server
NEEDS CPU_SAMPLES()
EVIDENCE 'For {length}, the method had {samples} CPU samples, which is {share%} of all. In the {past} before, it had {usual}[ of {usualOfAll}].'
RESPONSIBLE '{site}'
STACKS 'CPU_SAMPLES()'
CHARTS 'cpu'
NEXT 'hot-application-methods'
SELECT 'warning' AS severity, since, until, ongoing, length, site, samples, samples / ofAll AS share, past, usual,
       NULLIF(usualOfAll, 0) AS usualOfAll
FROM (SELECT key AS site, since, until, ongoing, length, SUM(amount) FILTER (WHERE during) AS samples,
             COUNT(amount) FILTER (WHERE during) * 1s AS seen,
             SUM(everything) FILTER (WHERE during) AS ofAll, COUNT(*) FILTER (WHERE NOT during) * 1s AS past,
             COALESCE(SUM(amount) FILTER (WHERE NOT during), 0) AS usual,
             COALESCE(SUM(everything) FILTER (WHERE NOT during), 0) AS usualOfAll,
             PERCENTILE(work, 25) FILTER (WHERE NOT during AND time >= since - 30s) AS work
      FROM EPISODES((SELECT time, method AS key, samples AS amount, 40 AS threshold FROM running WHERE method IS NOT NULL), 10s, 2m)
      LEFT JOIN sampled USING (time) LEFT JOIN working USING (time) JOIN life ON TRUE
      WHERE time >= ready GROUP BY key, since, until, ongoing, length)
WHERE length >= 8s AND seen >= length / 2 AND past >= 5s AND COALESCE(work >= 2ms, usualOfAll >= 20)
  AND samples / length >= GREATEST(5 / 1s, 4 * (usual + 1) / past) AND samples >= 0.25 * ofAll
  AND samples * (usualOfAll - usual + 1) >= 4 * (usual + 0.5) * (ofAll - samples);

-- The compilers keep a young JVM busy, and that passes.
RULE cpu-saturation
TITLE 'The JVM is using all the CPU available to it' RANK 60
DESCRIPTION 'For a sustained time, the JVM uses 90% of its cores, or 60% of a machine that is 95% busy. The finding is critical if that lasts for 5 minutes, and info if the compilers use over a third of it.'
EXPLAINS busy-thread, slow-call, slow-own-server
NEEDS jdk.CPULoad NEEDS jdk.CPUInformation
EVIDENCE 'For {length}, the JVM''s CPU usage in cores was {used} out of {cores}. The machine as a whole was {busy%} busy.'
RESPONSIBLE '[{next.method}, in {next.percent%} of the CPU samples ({next.samples} samples)][{next.site}]'
CHARTS 'cpu'
NEXT '{view} | time-by-site'
WITH load AS (
  SELECT time, jvm * processors AS used, machineTotal, cores, sustained AS threshold,
         CASE WHEN jvm * processors >= 0.9 * cores OR machineTotal >= 0.95 AND jvm >= 0.6 THEN readings * 1s END AS amount
  FROM (SELECT BUCKET(endTime - 1ms, 1s) AS time, AVG(jvmUser + jvmSystem) AS jvm, AVG(machineTotal) AS machineTotal,
               COUNT(*) AS readings
        FROM jdk.CPULoad GROUP BY time)
  JOIN machine ON TRUE JOIN life ON TRUE WHERE time >= ready)
SELECT CASE WHEN length >= 5m THEN 'critical' WHEN compiling > used / 3 THEN 'info' ELSE 'warning' END AS severity,
       since, until, ongoing, length, used, cores, busy,
       CASE WHEN cut THEN 'time-by-site' ELSE 'hot-application-methods' END AS "view"
FROM (SELECT since, until, ongoing, length, AVG(used) AS used, MAX(cores) AS cores, AVG(machineTotal) AS busy,
             (MAX(compiled) - MIN(compiled)) / length AS compiling, SUM(truncated) > SUM(everything) / 2 AS cut
      FROM EPISODES(load, 18s) LEFT JOIN sampled USING (time)
      LEFT JOIN (SELECT BUCKET(endTime, 1s) AS time, LAST(totalTimeSpent) AS compiled FROM jdk.CompilerStatistics GROUP BY time)
      USING (time)
      GROUP BY since, until, ongoing, length HAVING ongoing OR length >= 30s);

RULE container-throttling
TITLE 'The container''s CPU is being throttled' RANK 62
DESCRIPTION 'The container uses up its CPU quota in 25% of the scheduling periods between two measurements. The finding is info from 5%.'
NEEDS jdk.ContainerCPUThrottling
NEEDS (SELECT COUNT(*) FROM jdk.ContainerCPUThrottling HAVING COUNT(*) > 1)
ELSE 'the window has fewer than two measurements of container CPU throttling'
UNLESS (SELECT 1 FROM machine WHERE quota IS NULL AND available IS NOT NULL)
EVIDENCE 'For {length}, the container used up its CPU quota in {share%} of the scheduling periods. Its threads were throttled for {stopped}, summed over all processors.[ Its quota in cores is {quota}.]'
CHARTS 'cpu'
NEXT 'hot-methods-by-thread'
WITH readings AS (SELECT endTime AS time, cpuThrottledSlices AS throttled, cpuElapsedSlices AS elapsed, cpuThrottledTime AS stopped
                  FROM jdk.ContainerCPUThrottling),
     steps AS (SELECT time, began, throttled, elapsed, stopped, throttled / elapsed AS amount, 0.05 AS threshold
               FROM CHANGES(readings) JOIN life ON TRUE WHERE elapsed >= 20 AND began >= ready - 1s AND throttled >= 0.025 * elapsed)
SELECT CASE WHEN share >= 0.25 THEN 'warning' WHEN share >= 0.05 THEN 'info' END AS severity,
       since, until, ongoing OR until >= WINDOW_END() - 30s AS ongoing, length, quota, share, stopped
FROM (SELECT since, until, ongoing, length, SUM(throttled) / SUM(elapsed) AS share, SUM(stopped) AS stopped
      FROM EPISODES(steps, 1m) GROUP BY since, until, ongoing, length)
JOIN machine ON TRUE;

-- The agent knows each thread's CPU time. JFR gives a share of the processors that the JVM believes
-- it has, every 10 s, and that cannot be more than the whole JVM has used.
RULE busy-thread
TITLE 'A thread is keeping a whole core busy' RANK 64
DESCRIPTION 'For a sustained time, a thread uses 85% of a core, or is always running and gets 25% of one.'
EXPLAINS slow-own-server
NEEDS (SELECT time FROM rounds UNION ALL SELECT MAX(endTime) FROM jdk.ThreadCPULoad HAVING WINDOW_LENGTH() >= 20s AND COUNT(*) > 0)
ELSE 'the window has no recent thread samples of the agent, and too few measurements of CPU load by thread'
EVIDENCE 'For {length}, the thread {thread} used {used%} of a core.[ The number of other threads that also kept a core busy is {others}.]'
RESPONSIBLE '[{next.method}, in {next.percent%} of the thread''s CPU samples ({next.samples} samples)][{next.site}]'
CHARTS 'cpu'
NEXT '{view} thread={thread} | time-by-site thread={thread} | hot-lines thread={thread}'
WITH loads AS (
  SELECT time, time AS began, thread AS key, CASE WHEN cpu >= 850ms OR running >= 800ms AND cpu >= 250ms THEN 1s END AS amount,
         0.8 * sustained AS threshold, cpu / 1s AS used
  FROM THREAD_CPU() JOIN life ON TRUE WHERE thread IS NOT NULL AND time >= ready
  UNION ALL
  SELECT BUCKET(ended, 1s), ended - 10s, thread, 10s, 12s, LEAST(load * available, jvm * processors, 1)
  FROM (SELECT endTime AS ended, BUCKET(endTime - 5s, 10s) AS period, eventThread AS thread, user + system AS load
        FROM jdk.ThreadCPULoad WHERE user + system > 0.002 AND eventThread NOT LIKE '%Compiler%')
  LEFT JOIN (SELECT BUCKET(endTime, 10s) AS period, P90(jvmUser + jvmSystem) AS jvm FROM jdk.CPULoad GROUP BY period) USING (period)
  JOIN machine ON TRUE JOIN life ON TRUE LEFT JOIN rounds ON TRUE
  WHERE rounds.time IS NULL AND ended - 10s >= ready AND LEAST(load * available, jvm * processors) BETWEEN 0.85 AND 1.1),
busy AS (SELECT key AS thread, since, until, ongoing, length, AVG(used) AS used, SUM(truncated) > SUM(everything) / 2 AS cut
         FROM EPISODES(loads, 15s) LEFT JOIN sampled USING (time)
         GROUP BY key, since, until, ongoing, length HAVING ongoing OR length >= 30s)
SELECT 'warning' AS severity, MAX_BY(since, length) AS since, MAX_BY(until, length) AS until, ongoing, MAX(length) AS length,
       MAX_BY(thread, length) AS thread, MAX_BY(used, length) AS used, NULLIF(COUNT(DISTINCT thread) - 1, 0) AS others,
       CASE WHEN MAX_BY(cut, length) THEN 'time-by-site' ELSE 'hot-application-methods' END AS "view"
FROM busy GROUP BY ongoing;

RULE other-processes
TITLE 'Other processes are keeping the machine busy' RANK 90
DESCRIPTION 'For a sustained time, the machine is more than 90% busy and other processes use 40% of its CPU. The finding is always info.'
NEEDS jdk.CPULoad
EVIDENCE 'For {length}, other processes used 40% or more of the machine''s CPU, and the machine was less than 10% idle.'
CHARTS 'cpu'
NEXT 'cpu-load'
SELECT 'info' AS severity, since, until, ongoing, length
FROM EPISODES((SELECT time, 1s AS amount, sustained AS threshold
               FROM (SELECT endTime - 1ms AS time FROM jdk.CPULoad WHERE machineTotal > 0.9 AND machineTotal - jvmUser - jvmSystem >= 0.4)
               JOIN life ON TRUE), 18s)
GROUP BY since, until, ongoing, length HAVING ongoing OR length >= 30s;

RULE code-cache
TITLE 'The code cache is running out of space' RANK 38
DESCRIPTION 'The code cache has been full at least once since the JVM started. The finding is info if the code cache is only 80% used.'
NEEDS jdk.CodeCacheFull | jdk.CodeCacheStatistics
EVIDENCE '[The code cache filled up, which stops JIT compilation, and uncompiled code runs slowly. The number of times this has happened since the JVM started is {times}. ][The code cache has {free} free out of {reserved}. ]Raise -XX:ReservedCodeCacheSize to make the code cache larger.'
CHARTS 'cpu'
NEXT 'CodeCacheStatistics'
SELECT CASE WHEN times > 0 THEN 'warning' WHEN free <= 0.2 * reserved THEN 'info' END AS severity,
       since, times, free, reserved
FROM (SELECT NULLIF(SUM(times), 0) AS times, SUM(free) AS free, MAX(reserved) AS reserved, MIN(since) AS since
      FROM (SELECT MAX(fullCount) AS times, LAST(unallocatedCapacity) AS free, LAST(reservedSize) AS reserved,
                   MIN(startTime) FILTER (WHERE eventType LIKE '%Full') AS since
            FROM jdk.CodeCacheStatistics | jdk.CodeCacheFull | jdk.CodeCacheConfiguration
            GROUP BY codeBlobType));

-- By name, since each copy of a generated class has methods of its own.
RULE deoptimization-storm
TITLE 'A method is being deoptimized again and again' RANK 42
DESCRIPTION 'One method is deoptimized 200 times in a minute. The finding is info from 100 times.'
NEEDS jdk.Deoptimization
EVIDENCE 'The JVM discarded the compiled code of one method {times} times within {length}. The reason for the last deoptimization was {reason}.'
RESPONSIBLE '{site}'
CHARTS 'cpu'
NEXT 'deoptimizations-by-site'
SELECT CASE WHEN peak >= 200 THEN 'warning' ELSE 'info' END AS severity, since, until, ongoing, length,
       SUM(amount) AS times, LAST(reason) AS reason, key AS site
FROM EPISODES((SELECT BUCKET(endTime, 1s) AS time, method || '' AS key, COUNT(*) AS amount, 100 AS threshold, LAST(reason) AS reason
               FROM jdk.Deoptimization GROUP BY 1, 2), 1m)
GROUP BY key, since, until, ongoing, length, peak;

RULE exception-storm
TITLE 'Exceptions are being created at a high rate' RANK 41 LOOKBACK
DESCRIPTION 'For 4 s, 5,000 exceptions are created per second. Or for 8 s, there are 50 per second and ten times as many as before. The finding is info from 500 per second.'
EXPLAINS hot-method, allocation-rate, cpu-saturation, busy-thread, slow-own-server
NEEDS jdk.ExceptionStatistics
EVIDENCE '{thrown} exceptions were created within {length}, which is {rate} per second.[ Before, there were {usual} per second.]'
RESPONSIBLE '[{next.site}][ (exception class: {next.class})][{next.method} had the most CPU samples meanwhile]'
CHARTS 'exceptions'
NEXT 'throwing-methods | hot-application-methods | exception-count'
SELECT CASE WHEN rate >= 5000 OR length >= 8s AND past >= 5 AND rate >= GREATEST(50, 10 * usual) AND COALESCE(work >= 2ms, TRUE)
            THEN 'warning' WHEN rate >= 500 THEN 'info' END AS severity,
       since, until, ongoing, length, thrown, rate, CASE WHEN past >= 5 THEN usual END AS usual
FROM (SELECT since, until, ongoing, length, SUM(amount) FILTER (WHERE during) AS thrown,
             SUM(amount) FILTER (WHERE during) / length AS rate, COUNT(*) FILTER (WHERE NOT during AND time >= ready) AS past,
             AVG(COALESCE(amount, 0)) FILTER (WHERE NOT during AND time >= ready) AS usual,
             PERCENTILE(work, 25) FILTER (WHERE NOT during AND time >= since - 30s) AS work
      FROM EPISODES((SELECT BUCKET(time, 1s) AS time, SUM(exceptions) AS amount, 400 AS threshold FROM EXCEPTION_COUNTS() GROUP BY 1), 10s, 2m)
      LEFT JOIN working USING (time) JOIN life ON TRUE
      GROUP BY since, until, ongoing, length HAVING length >= 4s AND until > MAX(ready));

-- The JDK's own code for lambdas throws and catches errors of linkage.
RULE errors
TITLE 'Java errors are being thrown repeatedly' RANK 39
DESCRIPTION 'One method throws 60 errors of the same class in a minute, not counting NoSuchMethodError, NoSuchFieldError and IncompatibleClassChangeError. The finding is info from 30 errors.'
EXPLAINS exception-storm
NEEDS jdk.JavaErrorThrow
EVIDENCE '{class} was thrown {times} times within {length}.[ The last error had the message: {message}]'
RESPONSIBLE '[{site}]'
STACKS 'jdk.JavaErrorThrow'
CHARTS 'exceptions'
NEXT 'errors-by-site'
WITH thrown AS (
  SELECT time, class || COALESCE(site || '', '') AS key, amount, 30 AS threshold, class, site, message
  FROM (SELECT BUCKET(endTime, 1s) AS time, thrownClass AS class, stackTrace.ownNotInitFrame AS site, COUNT(*) AS amount,
               LAST(message) AS message
        FROM jdk.JavaErrorThrow
        WHERE thrownClass NOT IN ('java.lang.NoSuchMethodError', 'java.lang.NoSuchFieldError',
                                  'java.lang.IncompatibleClassChangeError')
        GROUP BY 1, 2, 3)
  JOIN life ON TRUE WHERE time >= ready)
SELECT CASE WHEN peak >= 60 THEN 'warning' ELSE 'info' END AS severity, since, until, ongoing, length,
       LAST(class) AS class, SUM(amount) AS times, LAST(message) AS message, LAST(site) AS site
FROM EPISODES(thrown, 1m) GROUP BY key, since, until, ongoing, length, peak;
