-- Views that the JDK does not have. all-views leaves them out.

VIEW timeline
TITLE 'Timeline'
DESCRIPTION 'CPU, GC pauses, heap, allocation, lock waits, I/O and exceptions over time'
SPARKLINES
COLUMNS time 'Time', cpu 'CPU' MISSING '-', gcPauses 'GC Pauses' MISSING '-',
        heap 'Heap after GC' MISSING '-', allocated 'Allocated' MISSING '-',
        blocked 'Blocked' MISSING '-', io 'I/O' MISSING '-', exceptions 'Exceptions' MISSING '-'
SELECT time, MAX(cpu) AS cpu, SUM(gcPauses) AS gcPauses, MAX(heap) AS heap,
       COALESCE(SUM(sampled), SUM(inTlabs)) AS allocated, SUM(blocked) AS blocked, SUM(io) AS io,
       SUM(exceptions) AS exceptions
FROM (SELECT BUCKET(endTime, WINDOW_STEP()) AS time, AVG(jvmUser + jvmSystem) AS cpu,
             SUM(duration) FILTER (WHERE eventType LIKE '%.GCPhasePause') AS gcPauses,
             LAST(heapUsed) FILTER (WHERE when = 'After GC') AS heap, SUM(weight) AS sampled,
             SUM(COALESCE(tlabSize, allocationSize)) AS inTlabs,
             SUM(duration) FILTER (WHERE eventType LIKE '%.JavaMonitorEnter'
                                      OR parkedClass LIKE 'java.util.concurrent.locks.%Sync'
                                      OR parkedClass = 'java.util.concurrent.locks.StampedLock') AS blocked,
             SUM(duration) FILTER (WHERE eventType LIKE '%.Socket%' OR eventType LIKE '%.File%') AS io,
             NULL AS exceptions
      FROM jdk.CPULoad | jdk.GCPhasePause | jdk.GCHeapSummary | jdk.ObjectAllocationSample
         | jdk.ObjectAllocationInNewTLAB | jdk.ObjectAllocationOutsideTLAB | jdk.JavaMonitorEnter
         | jdk.ThreadPark | jdk.SocketRead | jdk.SocketWrite | jdk.FileRead | jdk.FileWrite | jdk.FileForce
      GROUP BY time
      UNION ALL
      -- A thread's first sample carries all that it allocated before the recording.
      SELECT BUCKET(FIRST(endTime), WINDOW_STEP()), NULL AS a, NULL AS b, NULL AS c, -FIRST(weight),
             NULL AS d, NULL AS e, NULL AS f, NULL AS g
      FROM jdk.ObjectAllocationSample | jdk.ThreadStart GROUP BY eventThread, eventThread.virtual
      HAVING COUNT(*) = COUNT(weight) AND FIRST(weight) = MAX(weight) AND MAX(weight) > 1MB
         AND FIRST(IS_SELECTED())
         AND (NOT COALESCE(eventThread.virtual, FALSE) OR FIRST(endTime) < WINDOW_START() + 1s)
      UNION ALL
      -- By the JVM's own count, since few exceptions are recorded as events.
      SELECT later.time, NULL AS a, NULL AS b, NULL AS c, NULL AS d, NULL AS e, NULL AS f, NULL AS g,
             later.total - earlier.total
      FROM (SELECT jvm, BUCKET(endTime, WINDOW_STEP()) AS time, LAST(throwables) AS total
            FROM jdk.ExceptionStatistics GROUP BY 1, 2) AS later
      JOIN (SELECT jvm, BUCKET(endTime, WINDOW_STEP()) + WINDOW_STEP() AS time, LAST(throwables) AS total
            FROM jdk.ExceptionStatistics GROUP BY 1, 2) AS earlier USING (jvm, time))
GROUP BY time ORDER BY time
NOTE 'Each row covers the events that ended between its time and the next row''s, so the first and last rows cover less time than the others. CPU is a share of all processors. Blocked and I/O sum the waits of all threads, but only the waits that were long enough to be recorded.'
NOTE 'The first sample of some threads is left out of the allocated bytes, because it may include memory that the thread allocated long before.'
IF SELECT COUNT(*) FROM jdk.ObjectAllocationSample | jdk.ThreadStart GROUP BY eventThread
   HAVING COUNT(*) = COUNT(weight) AND FIRST(weight) = MAX(weight) AND MAX(weight) > 1MB
      AND FIRST(IS_SELECTED());

VIEW hot-application-methods
TITLE 'Application Methods that Execute the Most'
DESCRIPTION 'CPU samples by the innermost method that is application code rather than JDK code'
COLUMNS method 'Method' MISSING '(no application code on the stack)', samples 'Samples', percent 'Percent'
SELECT APPLICATION_FRAME(stackTrace) AS method, COUNT(*) AS samples, SHARE(COUNT(*)) AS percent
FROM jdk.ExecutionSample GROUP BY method ORDER BY samples DESC LIMIT 25;

VIEW hot-lines
TITLE 'Lines that Execute the Most'
DESCRIPTION 'CPU samples by the method and line on top of the stack'
COLUMNS method 'Method', line 'Line', samples 'Samples', percent 'Percent'
SELECT TOP_FRAME(stackTrace) AS method, NULLIF(stackTrace.topFrame.lineNumber, -1) AS line,
       COUNT(*) AS samples, SHARE(COUNT(*)) AS percent
FROM jdk.ExecutionSample GROUP BY method, line ORDER BY samples DESC LIMIT 25;

VIEW hot-methods-by-thread
TITLE 'Java Methods that Execute the Most, by Thread'
DESCRIPTION 'CPU samples by thread and by the method on top of the stack'
COLUMNS thread 'Thread', method 'Method', samples 'Samples', percent 'Percent'
SELECT sampledThread AS thread, TOP_FRAME(stackTrace) AS method, COUNT(*) AS samples,
       SHARE(COUNT(*)) AS percent
FROM jdk.ExecutionSample GROUP BY thread, method ORDER BY samples DESC LIMIT 25;

VIEW hot-methods-total
TITLE 'Java Methods by Total Time'
DESCRIPTION 'Methods by how often they were anywhere on the stack in CPU samples'
COLUMNS method 'Method', total 'Total Samples', percent 'Percent', self 'On Top'
SELECT method, total, SHARE(total, everything) AS percent, COALESCE(self, 0) AS self
FROM (SELECT EACH(stackTrace) AS method, COUNT(*) AS total, 1 AS one
      FROM jdk.ExecutionSample GROUP BY method)
JOIN (SELECT COUNT(*) AS everything, 1 AS one FROM jdk.ExecutionSample) USING (one)
LEFT JOIN (SELECT TOP_FRAME(stackTrace) AS method, COUNT(*) AS self
           FROM jdk.ExecutionSample GROUP BY method) USING (method)
WHERE method NOT LIKE '%$$Lambda%' AND method NOT LIKE 'java.lang.invoke.%'
ORDER BY total DESC LIMIT 25
NOTE 'Some stack traces are truncated, so the outermost methods are undercounted. Raise the agent option stackdepth to record more frames.'
IF SELECT COUNT(*) FROM jdk.ExecutionSample WHERE stackTrace.truncated;

VIEW callers
TITLE 'Callers'
DESCRIPTION 'The callers of the method that you name with the stack option, by CPU samples'
COLUMNS method 'Method', caller 'Called by' MISSING '(bottom of the recorded stack)',
        samples 'Samples', percent 'Percent'
SELECT stackTrace.matchingFrame AS method, stackTrace.callerFrame AS caller, COUNT(*) AS samples,
       SHARE(COUNT(*)) AS percent
FROM jdk.ExecutionSample GROUP BY method, caller ORDER BY samples DESC LIMIT 25;

VIEW callees
TITLE 'Callees'
DESCRIPTION 'The methods called by the method that you name with the stack option, by CPU samples'
COLUMNS method 'Method', callee 'Calls' MISSING '(its own code)', samples 'Samples', percent 'Percent'
SELECT stackTrace.matchingFrame AS method, stackTrace.calleeFrame AS callee, COUNT(*) AS samples,
       SHARE(COUNT(*)) AS percent
FROM jdk.ExecutionSample GROUP BY method, callee ORDER BY samples DESC LIMIT 25;

VIEW blocked-by-site
TITLE 'Time Blocked on Locks, by Site'
DESCRIPTION 'Waits for monitors and java.util.concurrent locks, by application method and lock class'
COLUMNS site 'Application Method', class 'Lock Class', waits 'Waits', longest 'Longest', total 'Total'
SELECT APPLICATION_FRAME(stackTrace) AS site, COALESCE(monitorClass, parkedClass) AS class,
       COUNT(*) AS waits, MAX(duration) AS longest, SUM(duration) AS total
FROM jdk.JavaMonitorEnter | jdk.ThreadPark
WHERE eventType LIKE '%Enter' OR parkedClass LIKE 'java.util.concurrent.locks.%Sync'
   OR parkedClass = 'java.util.concurrent.locks.StampedLock'
GROUP BY site, class ORDER BY total DESC LIMIT 25;

VIEW slow-io
TITLE 'Time in Sockets and Files, by Site'
DESCRIPTION 'Time in recorded socket and file calls, by host or path and by application method'
COLUMNS target 'Host or Path', site 'Application Method', calls 'Calls', longest 'Longest', total 'Total'
SELECT COALESCE(path, NULLIF(host, ''), address) AS target, APPLICATION_FRAME(stackTrace) AS site,
       COUNT(*) AS calls, MAX(duration) AS longest, SUM(duration) AS total
FROM jdk.SocketRead | jdk.SocketWrite | jdk.FileRead | jdk.FileWrite | jdk.FileForce
GROUP BY target, site ORDER BY total DESC LIMIT 25;
