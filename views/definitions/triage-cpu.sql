-- The CPU load of a JVM is a share of all the machine's processors, whatever its container allows.

RULE cpu-saturation
TITLE 'The JVM uses all the CPU that it can get' RANK 60
DESCRIPTION 'For a sustained time it uses 90% of its cores, or 60% of a machine that is 95% busy. Critical after 5 minutes'
NEEDS jdk.CPULoad NEEDS jdk.CPUInformation
EVIDENCE 'It used {used} of {cores} cores for {length}. The machine was {machine%} busy.'
RESPONSIBLE '[{method}, in {share%} of the samples around that time]'
NEXT 'hot-application-methods'
WITH load AS (SELECT time, jvm * processors AS used, machineTotal, cores, processors
              FROM (SELECT endTime AS time, jvmUser + jvmSystem AS jvm, machineTotal FROM jdk.CPULoad)
              JOIN limits ON TRUE),
     run AS (SELECT RUN_START(time, 3s) - 1s AS since, RUN_END(time, 3s) AS until FROM load
             WHERE used >= 0.9 * cores OR machineTotal >= 0.95 AND used >= 0.6 * processors)
SELECT CASE WHEN length >= 5m THEN 'critical' WHEN length >= sustained THEN 'warning' END AS severity,
       since, used, cores, length, machine, method, share
FROM (SELECT since, until - since AS length, AVG(used) AS used, AVG(machineTotal) AS machine
      FROM load JOIN run ON TRUE WHERE time > since AND time <= until GROUP BY since, until)
JOIN limits ON TRUE
LEFT JOIN (SELECT method, SHARE(SUM(samples)) AS share
           FROM (SELECT BUCKET(endTime, WINDOW_STEP()) AS time, APPLICATION_FRAME(stackTrace) AS method,
                        COUNT(*) AS samples
                 FROM jdk.ExecutionSample GROUP BY time, method)
           JOIN run ON TRUE WHERE time + WINDOW_STEP() > since AND time <= until
           GROUP BY method ORDER BY share DESC LIMIT 1) ON TRUE;

RULE container-throttling
TITLE 'The container is throttled' RANK 62
DESCRIPTION 'Its CPU quota ran out in 25% of the periods of the worst two minutes. Info from 5%'
NEEDS jdk.ContainerCPUThrottling
NEEDS (SELECT COUNT(*) FROM jdk.ContainerCPUThrottling HAVING COUNT(*) > 1)
ELSE 'the window has under two measurements of a container'
EVIDENCE 'The CPU quota[ of {quota} cores] ran out in {share%} of the periods within {length}, and stopped its threads for {stopped}, summed over all processors.'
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
TITLE 'A thread holds a whole core' RANK 64
DESCRIPTION 'A thread with at least 200 samples uses 85% of a core for a sustained time'
NEEDS jdk.ThreadCPULoad NEEDS jdk.ExecutionSample
NEEDS (SELECT COUNT(*) FROM jdk.ThreadCPULoad HAVING WINDOW_LENGTH() >= 10s)
ELSE 'the window has none of the 10 s over which threads are measured'
EVIDENCE 'The thread {thread} used {used%} of a core, up to {until}.[ Other threads that did the like: {others}.]'
RESPONSIBLE '[{method}, in {share%} of its samples]'
NEXT 'hot-lines thread={alone}'
WITH sampled AS (SELECT sampledThread AS thread, APPLICATION_FRAME(stackTrace) AS method, COUNT(*) AS samples
                 FROM jdk.ExecutionSample | jdk.NativeMethodSample
                 WHERE NOT COALESCE(sampledThread.virtual, FALSE) GROUP BY thread, method),
busy AS (SELECT thread, used, first, until, everything
         FROM (SELECT thread, AVG(load * available) AS used, RUN_START(time, 15s) AS first, RUN_END(time, 15s) AS until
               FROM (SELECT eventThread AS thread, endTime AS time, user + system AS load
                     FROM jdk.ThreadCPULoad WHERE user + system > 0.002)
               JOIN limits ON TRUE WHERE load * available BETWEEN 0.85 AND 1.1
               GROUP BY thread HAVING until - first + 10s >= MAX(sustained))
         JOIN (SELECT thread, SUM(samples) AS everything FROM sampled GROUP BY thread HAVING everything >= 200)
         USING (thread))
SELECT 'warning' AS severity, GREATEST(first - 10s, WINDOW_START()) AS since, thread, used, until, method,
       samples / everything AS share, CASE WHEN threads > 1 THEN threads - 1 END AS others,
       CASE WHEN threads = 1 THEN thread END AS alone
FROM busy JOIN sampled USING (thread)
JOIN (SELECT COUNT(*) AS threads FROM busy) ON TRUE
ORDER BY samples DESC LIMIT 1;

RULE other-processes
TITLE 'Other processes fill the machine' RANK 90
DESCRIPTION 'Info: for a sustained time the machine is 90% busy, and others take 40% of it'
NEEDS jdk.CPULoad
EVIDENCE 'For {length}, other processes took 40% or more of the machine, and left under 10% idle.'
NEXT 'system-processes'
SELECT CASE WHEN until - since >= sustained THEN 'info' END AS severity, since, until - since AS length
FROM (SELECT RUN_START(endTime, 1500ms) - 1s AS since, RUN_END(endTime, 1500ms) AS until FROM jdk.CPULoad
      WHERE machineTotal > 0.9 AND machineTotal - jvmUser - jvmSystem >= 0.4)
JOIN limits ON TRUE;

RULE code-cache
TITLE 'The code cache is short of room' RANK 40
DESCRIPTION 'It has been full, which stops the compilers. Info from 80% used'
NEEDS jdk.CodeCacheFull | jdk.CodeCacheStatistics
EVIDENCE '[It ran full, and code that is not compiled runs slowly. Times since the JVM started: {times}. ][{free} of {reserved} are free. ]-XX:ReservedCodeCacheSize gives it more.'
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
TITLE 'Compiled code is thrown away again and again' RANK 42
DESCRIPTION 'One method is deoptimised 200 times in a minute. Info from 100'
NEEDS jdk.Deoptimization
EVIDENCE 'One method was deoptimised {times} times within {span}, last for the reason {reason}.'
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
TITLE 'Exceptions are made at a high rate' RANK 44
DESCRIPTION '5,000 a second in the worst minute. Info from 500'
NEEDS jdk.ExceptionStatistics
EVIDENCE '{thrown} exceptions were made within {length}, which is {rate} a second.'
RESPONSIBLE '[{site}][ makes {class}]'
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
LEFT JOIN (SELECT stackTrace.topApplicationNotInitFrame AS site, thrownClass AS class, COUNT(thrownClass) AS recorded
           FROM jdk.JavaExceptionThrow | jdk.ObjectAllocationSample | jdk.ObjectAllocationInNewTLAB
           WHERE thrownClass IS NOT NULL OR stackTrace.topFrame.method.name = 'fillInStackTrace'
           GROUP BY site, class ORDER BY recorded DESC, COUNT(*) DESC LIMIT 1) ON TRUE;

-- The JDK's own code for lambdas throws and catches errors of linkage.
RULE errors
TITLE 'Errors are thrown' RANK 46
DESCRIPTION '60 of one class from one method in a minute, other than those about missing methods and fields. Info from 30'
NEEDS jdk.JavaErrorThrow
EVIDENCE '{class} was thrown {times} times within {span}.[ The last said: {message}]'
RESPONSIBLE '[{site}]'
NEXT 'exception-by-site'
WITH minutes AS (
  SELECT class, site, SUM(times) AS times, LAST(message) AS message, MIN(first) AS first
  FROM (SELECT BUCKET(endTime, 5s) AS time, thrownClass AS class, stackTrace.topApplicationNotInitFrame AS site,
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
