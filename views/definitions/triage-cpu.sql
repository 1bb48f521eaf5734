-- The CPU load of a JVM is a share of all the machine's processors, whatever its container allows.

RULE cpu-saturation
TITLE 'The JVM is using all the CPU available to it' RANK 60
DESCRIPTION 'For a sustained time, the JVM uses 90% of its cores, or 60% of a machine that is 95% busy. The finding is critical if that lasts for 5 minutes.'
NEEDS jdk.CPULoad NEEDS jdk.CPUInformation
EVIDENCE 'For {length}, the JVM''s CPU usage in cores was {used} out of {cores}. The machine as a whole was {machine%} busy.'
RESPONSIBLE '[{site}, in {share%} of the CPU samples around that time ({samples} samples)]'
STACKS 'CPU_SAMPLES()'
NEXT 'hot-application-methods'
WITH load AS (SELECT time, jvm * processors AS used, machineTotal, cores, processors
              FROM (SELECT endTime AS time, jvmUser + jvmSystem AS jvm, machineTotal FROM jdk.CPULoad)
              JOIN limits ON TRUE),
     run AS (SELECT RUN_START(time, 3s) - 1s AS since, RUN_END(time, 3s) AS until FROM load
             WHERE used >= 0.9 * cores OR machineTotal >= 0.95 AND used >= 0.6 * processors)
SELECT CASE WHEN length >= 5m THEN 'critical' WHEN length >= sustained THEN 'warning' END AS severity,
       since, used, cores, length, machine, method AS site, share, samples
FROM (SELECT since, until - since AS length, AVG(used) AS used, AVG(machineTotal) AS machine
      FROM load JOIN run ON TRUE WHERE time > since AND time <= until GROUP BY since, until)
JOIN limits ON TRUE
LEFT JOIN (SELECT method, SHARE(SUM(samples)) AS share, SUM(samples) AS samples
           FROM (SELECT BUCKET(endTime, WINDOW_STEP()) AS time, OWN_FRAME(stackTrace) AS method,
                        SUM(weight) AS samples
                 FROM CPU_SAMPLES() GROUP BY time, method)
           JOIN run ON TRUE WHERE time + WINDOW_STEP() > since AND time <= until
           GROUP BY method ORDER BY share DESC LIMIT 1) ON TRUE;

RULE container-throttling
TITLE 'The container''s CPU is being throttled' RANK 62
DESCRIPTION 'In the worst two minutes, the container uses up its CPU quota in 25% of at least 20 scheduling periods. The finding is info from 5%.'
NEEDS jdk.ContainerCPUThrottling
NEEDS (SELECT COUNT(*) FROM jdk.ContainerCPUThrottling HAVING COUNT(*) > 1)
ELSE 'the window has fewer than two measurements of container CPU throttling'
EVIDENCE 'Within {length}, the container used up its CPU quota in {share%} of the scheduling periods. Its threads were throttled for {stopped}, summed over all processors.[ Its quota in cores is {quota}.]'
NEXT 'hot-methods-by-thread'
SELECT CASE WHEN share >= 0.25 THEN 'warning' WHEN share >= 0.05 THEN 'info' END AS severity,
       COALESCE(rising, first) AS since, quota, share, length, stopped
FROM (SELECT DIFF(cpuThrottledSlices) / DIFF(cpuElapsedSlices) AS share, DIFF(cpuThrottledTime) AS stopped,
             DIFF(endTime) AS length, MIN(endTime) AS first
      FROM (SELECT endTime, cpuThrottledSlices, cpuElapsedSlices, cpuThrottledTime FROM jdk.ContainerCPUThrottling)
      GROUP BY BUCKET(WINDOW_END() - endTime, 2m) HAVING DIFF(cpuElapsedSlices) >= 20
      ORDER BY share DESC LIMIT 1)
JOIN (SELECT RISE_START(cpuThrottledSlices) AS rising FROM jdk.ContainerCPUThrottling) ON TRUE
JOIN limits ON TRUE;

-- A thread's load is a share of the processors that the JVM believes it has, and is measured every
-- 10 s and when the thread ends. The samples rule out short threads, and the JVM's compilers.
RULE busy-thread
TITLE 'A thread is keeping a whole core busy' RANK 64
DESCRIPTION 'A platform thread with at least 200 samples uses between 85% and 110% of a core for a sustained time.'
NEEDS jdk.ThreadCPULoad NEEDS CPU_SAMPLES()
NEEDS (SELECT COUNT(*) FROM jdk.ThreadCPULoad HAVING WINDOW_LENGTH() >= 10s)
ELSE 'the window is shorter than 10 s or has no measurement of CPU load by thread'
EVIDENCE 'The thread {thread} used {used%} of a core. It was last seen this busy at {until}.[ The number of other threads that also kept a core busy is {others}.]'
RESPONSIBLE '[{site}, in {share%} of the thread''s {everything} samples]'
STACKS 'jdk.ExecutionSample | jdk.NativeMethodSample'
NEXT 'hot-lines thread={alone}'
WITH sampled AS (
  SELECT thread, method, SUM(samples) AS samples
  FROM (SELECT thread, OWN_FRAME(stackTrace) AS method, SUM(weight) AS samples FROM CPU_SAMPLES()
        WHERE NOT COALESCE(thread.virtual, FALSE) GROUP BY 1, 2
        UNION ALL
        SELECT sampledThread, OWN_FRAME(stackTrace), COUNT(*) FROM jdk.NativeMethodSample
        WHERE NOT COALESCE(sampledThread.virtual, FALSE) GROUP BY 1, 2)
  GROUP BY thread, method),
busy AS (SELECT thread, used, first, until, everything
         FROM (SELECT thread, AVG(load * available) AS used, RUN_START(time, 15s) AS first, RUN_END(time, 15s) AS until
               FROM (SELECT eventThread AS thread, endTime AS time, user + system AS load
                     FROM jdk.ThreadCPULoad WHERE user + system > 0.002)
               JOIN limits ON TRUE WHERE load * available BETWEEN 0.85 AND 1.1
               GROUP BY thread HAVING until - first + 10s >= MAX(sustained))
         JOIN (SELECT thread, SUM(samples) AS everything FROM sampled GROUP BY thread HAVING everything >= 200)
         USING (thread))
SELECT 'warning' AS severity, GREATEST(first - 10s, WINDOW_START()) AS since, thread, used, until, method AS site,
       samples / everything AS share, everything, CASE WHEN threads > 1 THEN threads - 1 END AS others,
       CASE WHEN threads = 1 THEN thread END AS alone
FROM busy JOIN sampled USING (thread)
JOIN (SELECT COUNT(*) AS threads FROM busy) ON TRUE
ORDER BY samples DESC LIMIT 1;

RULE other-processes
TITLE 'Other processes are keeping the machine busy' RANK 90
DESCRIPTION 'For a sustained time, the machine is more than 90% busy and other processes use 40% of its CPU. The finding is always info.'
NEEDS jdk.CPULoad
EVIDENCE 'For {length}, other processes used 40% or more of the machine''s CPU, and the machine was less than 10% idle.'
NEXT 'system-processes'
SELECT CASE WHEN until - since >= sustained THEN 'info' END AS severity, since, until - since AS length
FROM (SELECT RUN_START(endTime, 1500ms) - 1s AS since, RUN_END(endTime, 1500ms) AS until FROM jdk.CPULoad
      WHERE machineTotal > 0.9 AND machineTotal - jvmUser - jvmSystem >= 0.4)
JOIN limits ON TRUE;

RULE code-cache
TITLE 'The code cache is running out of space' RANK 40
DESCRIPTION 'The code cache has been full at least once since the JVM started. The finding is info if the code cache is only 80% used.'
NEEDS jdk.CodeCacheFull | jdk.CodeCacheStatistics
EVIDENCE '[The code cache filled up, which stops JIT compilation, and uncompiled code runs slowly. The number of times this has happened since the JVM started is {times}. ][The code cache has {free} free out of {reserved}. ]Raise -XX:ReservedCodeCacheSize to make the code cache larger.'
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
EVIDENCE 'The JVM discarded the compiled code of one method {times} times within {span}. The reason for the last deoptimization was {reason}.'
RESPONSIBLE '{method}'
NEXT 'deoptimizations-by-site'
WITH traps AS (SELECT BUCKET(endTime, 5s) AS time, method || '' AS method, COUNT(*) AS times,
                      LAST(reason) AS reason, MIN(endTime) AS first
               FROM jdk.Deoptimization GROUP BY 1, 2)
SELECT CASE WHEN times >= 200 THEN 'warning' WHEN times >= 100 THEN 'info' END AS severity,
       since, times, span, reason, method
FROM (SELECT method, SUM(times) AS times, LAST(reason) AS reason FROM traps
      GROUP BY method, BUCKET(WINDOW_END() - time, 1m) ORDER BY times DESC LIMIT 1)
JOIN (SELECT method, RUN_START(first, 15s) AS since FROM traps GROUP BY method) USING (method)
JOIN limits ON TRUE;

-- Most JDKs record no event for an exception. Its stack trace is allocated, though, and so sampled.
RULE exception-storm
TITLE 'Exceptions are being created at a high rate' RANK 44
DESCRIPTION 'In the worst minute, 5,000 exceptions are created per second, measured over at least 4 s. The finding is info from 500 per second.'
NEEDS jdk.ExceptionStatistics
EVIDENCE '{thrown} exceptions were created within {length}, which is {rate} per second.'
RESPONSIBLE '[{site}][ (exception class: {class})]'
STACKS 'jdk.JavaExceptionThrow | jdk.ObjectAllocationSample'
NEXT '{view} stack={maker}'
WITH counts AS (SELECT BUCKET(endTime, 2s) AS time, BUCKET(endTime, 2s) + 2s AS following, LAST(throwables) AS total
                FROM jdk.ExceptionStatistics GROUP BY 1, 2)
SELECT CASE WHEN rate >= 5000 THEN 'warning' WHEN rate >= 500 THEN 'info' END AS severity,
       since, thrown, length, rate, site, class,
       CASE WHEN recorded > 0 THEN 'exception-by-site' WHEN site IS NOT NULL THEN 'allocation-by-class'
            ELSE 'exception-count' END AS "view",
       CASE WHEN recorded = 0 THEN site END AS maker
FROM (SELECT DIFF(throwables) AS thrown, DIFF(endTime) AS length, DIFF(throwables) / DIFF(endTime) AS rate
      FROM (SELECT endTime, throwables FROM jdk.ExceptionStatistics)
      GROUP BY BUCKET(WINDOW_END() - endTime, 1m) HAVING length >= 4s ORDER BY rate DESC LIMIT 1)
JOIN (SELECT RUN_START(later.time, 10s) AS since
      FROM counts AS later JOIN counts AS earlier ON later.time = earlier.following
      WHERE later.total - earlier.total >= 1000) ON TRUE
LEFT JOIN (SELECT stackTrace.ownNotInitFrame AS site, class, COUNT(*) AS recorded, 0 AS sampled
           FROM EXCEPTION_SAMPLES() WHERE NOT errorsOnly GROUP BY site, class
           UNION ALL
           SELECT stackTrace.ownNotInitFrame, NULL AS a, 0 AS b, COUNT(*) FROM ALLOCATION_SAMPLES()
           WHERE stackTrace.topFrame.method.name = 'fillInStackTrace' GROUP BY 1
           ORDER BY recorded DESC, sampled DESC LIMIT 1) ON TRUE;

-- The JDK's own code for lambdas throws and catches errors of linkage.
RULE errors
TITLE 'Java errors are being thrown repeatedly' RANK 46
DESCRIPTION 'One method throws 60 errors of the same class in a minute, not counting NoSuchMethodError, NoSuchFieldError and IncompatibleClassChangeError. The finding is info from 30 errors.'
NEEDS jdk.JavaErrorThrow
EVIDENCE '{class} was thrown {times} times within {span}.[ The last error had the message: {message}]'
RESPONSIBLE '[{site}]'
STACKS 'jdk.JavaErrorThrow'
NEXT 'exception-by-site'
WITH minutes AS (
  SELECT class, site, SUM(times) AS times, LAST(message) AS message, MIN(first) AS first
  FROM (SELECT BUCKET(endTime, 5s) AS time, thrownClass AS class, stackTrace.ownNotInitFrame AS site,
               COUNT(*) AS times, LAST(message) AS message, MIN(endTime) AS first
        FROM jdk.JavaErrorThrow
        WHERE thrownClass NOT IN ('java.lang.NoSuchMethodError', 'java.lang.NoSuchFieldError',
                                  'java.lang.IncompatibleClassChangeError')
        GROUP BY 1, 2, 3)
  GROUP BY class, site, BUCKET(WINDOW_END() - time, 1m)),
worst AS (SELECT * FROM minutes ORDER BY times DESC LIMIT 1)
SELECT CASE WHEN times >= 60 THEN 'warning' WHEN times >= 30 THEN 'info' END AS severity,
       since, class, times, span, message, site
FROM worst
LEFT JOIN (SELECT MIN(minutes.first) AS since FROM minutes JOIN worst USING (class)
           WHERE minutes.times >= 0.1 * worst.times) ON TRUE
JOIN limits ON TRUE;
