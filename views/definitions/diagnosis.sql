-- Views that the JDK does not have. all-views leaves them out.

VIEW timeline
TITLE 'Timeline'
DESCRIPTION 'CPU, GC pauses, heap, allocation, waits, I/O and exceptions over time'
SPARKLINES
COLUMNS time 'Time', cpu 'CPU' MISSING '-', gcPauses 'GC Pauses' MISSING '-',
        heap 'Heap after GC' MISSING '-', allocated 'Allocated' MISSING '-',
        blocked 'Blocked' MISSING '-', io 'I/O' MISSING '-', exceptions 'Exceptions' MISSING '-'
SELECT time, cpu, gcPauses, heap, allocated, blocked, io, exceptions
FROM (SELECT BUCKET(endTime, WINDOW_STEP()) AS time, AVG(jvmUser + jvmSystem) AS cpu,
             SUM(duration) FILTER (WHERE eventType LIKE '%.GCPhasePause') AS gcPauses,
             LAST(heapUsed) FILTER (WHERE when = 'After GC') AS heap
      FROM jdk.CPULoad | jdk.GCPhasePause | jdk.GCHeapSummary GROUP BY time)
FULL JOIN (SELECT BUCKET(endTime, WINDOW_STEP()) AS time, SUM(weight) AS allocated
           FROM ALLOCATION_SAMPLES() GROUP BY time) USING (time)
FULL JOIN (SELECT time, SUM(duration) AS blocked FROM LOCK_WAITS() GROUP BY time) USING (time)
FULL JOIN (SELECT time, SUM(duration) AS io FROM IO_WAITS() GROUP BY time) USING (time)
-- By the JVM's own count, since few exceptions are recorded as events.
FULL JOIN (SELECT BUCKET(time, WINDOW_STEP()) AS time, SUM(exceptions) AS exceptions
           FROM EXCEPTION_COUNTS() GROUP BY 1) USING (time)
ORDER BY time
NOTE 'Each row covers the time up to the next row, so the first and last rows cover less time than the others. CPU is a share of all processors. Blocked and I/O sum the waits of all threads for locks and pools, and for sockets and files, but not the waits that were too short to be recorded.'
NOTE 'The JVM stood still from {since} to {until}.' IF SELECT since, until FROM STANDSTILLS() ORDER BY length DESC LIMIT 5;

VIEW hot-application-methods
TITLE 'Application Methods that Execute the Most'
DESCRIPTION 'CPU samples by the innermost method of your own code'
COLUMNS method 'Method' MISSING '(no application code on the stack)', samples 'Samples', percent 'Percent',
        path 'Path' BELOW, call 'Call' BELOW
SELECT method, SUM(samples) AS samples, SHARE(SUM(samples)) AS percent, MAX_BY(path, samples) AS path,
       MAX_BY(call, samples) AS call
FROM (SELECT OWN_FRAME(stackTrace) AS method, OWN_PATH(stackTrace) AS path, CALL_FRAME(stackTrace) AS call,
             SUM(weight) AS samples
      FROM CPU_SAMPLES() GROUP BY method, path, call)
GROUP BY method ORDER BY samples DESC LIMIT 25;

VIEW hot-lines
TITLE 'Lines that Execute the Most'
DESCRIPTION 'CPU samples by the method and line on top of the stack'
COLUMNS method 'Method', line 'Line', samples 'Samples', percent 'Percent'
SELECT TOP_FRAME(stackTrace) AS method, NULLIF(stackTrace.topFrame.lineNumber, -1) AS line,
       SUM(weight) AS samples, SHARE(SUM(weight)) AS percent
FROM CPU_SAMPLES() GROUP BY method, line ORDER BY samples DESC LIMIT 25;

VIEW hot-methods-by-thread
TITLE 'Java Methods that Execute the Most, by Thread'
DESCRIPTION 'CPU samples by thread and by the method on top of the stack'
COLUMNS thread 'Thread', method 'Method', samples 'Samples', percent 'Percent'
SELECT thread, TOP_FRAME(stackTrace) AS method, SUM(weight) AS samples,
       SHARE(SUM(weight)) AS percent
FROM CPU_SAMPLES() GROUP BY thread, method ORDER BY samples DESC LIMIT 25;

VIEW hot-methods-total
TITLE 'Java Methods by Total Time'
DESCRIPTION 'Methods by how often they were anywhere on the stack in CPU samples'
COLUMNS method 'Method', total 'Total Samples', percent 'Percent', self 'On Top'
SELECT method, total, SHARE(total, everything) AS percent, COALESCE(self, 0) AS self
FROM (SELECT EACH(stackTrace) AS method, SUM(weight) AS total, 1 AS one
      FROM CPU_SAMPLES() GROUP BY method)
JOIN (SELECT SUM(weight) AS everything, 1 AS one FROM CPU_SAMPLES()) USING (one)
LEFT JOIN (SELECT TOP_FRAME(stackTrace) AS method, SUM(weight) AS self
           FROM CPU_SAMPLES() GROUP BY method) USING (method)
WHERE method NOT LIKE '%$$Lambda%' AND method NOT LIKE 'java.lang.invoke.%'
ORDER BY total DESC LIMIT 25
NOTE 'Some stack traces are truncated, so the outermost methods are undercounted. Raise the agent option stackdepth to record more frames.'
IF SELECT COUNT(*) FROM CPU_SAMPLES() WHERE stackTrace.truncated;

VIEW callers
TITLE 'Callers'
DESCRIPTION 'The callers of the method that you name with the stack option, by CPU samples'
COLUMNS method 'Method', caller 'Called by' MISSING '(bottom of the recorded stack)',
        samples 'Samples', percent 'Percent'
SELECT stackTrace.matchingFrame AS method, stackTrace.callerFrame AS caller, SUM(weight) AS samples,
       SHARE(SUM(weight)) AS percent
FROM CPU_SAMPLES() GROUP BY method, caller ORDER BY samples DESC LIMIT 25;

VIEW callees
TITLE 'Callees'
DESCRIPTION 'The methods called by the method that you name with the stack option, by CPU samples'
COLUMNS method 'Method', callee 'Calls' MISSING '(its own code)', samples 'Samples', percent 'Percent'
SELECT stackTrace.matchingFrame AS method, stackTrace.calleeFrame AS callee, SUM(weight) AS samples,
       SHARE(SUM(weight)) AS percent
FROM CPU_SAMPLES() GROUP BY method, callee ORDER BY samples DESC LIMIT 25;

VIEW allocating-methods
TITLE 'Application Methods that Allocate the Most'
DESCRIPTION 'Allocated bytes by the innermost method of your own code'
COLUMNS site 'Site' MISSING '(no application code on the stack)', class 'Commonest Class', bytes 'Allocated',
        percent 'Percent', path 'Path' BELOW, call 'Call' BELOW
SELECT site, MAX_BY(class, bytes) AS class, SUM(bytes) AS bytes, SHARE(SUM(bytes)) AS percent,
       MAX_BY(path, bytes) AS path, MAX_BY(call, bytes) AS call
FROM (SELECT OWN_FRAME(stackTrace) AS site, OWN_PATH(stackTrace) AS path, CALL_FRAME(stackTrace) AS call, class,
             SUM(weight) AS bytes
      FROM ALLOCATION_SAMPLES() GROUP BY site, path, call, class)
GROUP BY site ORDER BY bytes DESC LIMIT 25
OTHERWISE
SELECT site, NULL AS class, NULL AS bytes, SHARE(SUM(times)) AS percent, MAX_BY(path, times) AS path,
       MAX_BY(call, times) AS call
FROM (SELECT OWN_FRAME(stackTrace) AS site, OWN_PATH(stackTrace) AS path, CALL_FRAME(stackTrace) AS call, COUNT(*) AS times
      FROM jdk.AllocationRequiringGC GROUP BY site, path, call)
GROUP BY site ORDER BY percent DESC LIMIT 25
NOTE 'The recording has no allocation samples, so the shares are estimates from the {times} allocations that started a garbage collection.'
IF SELECT COUNT(*) AS times FROM jdk.AllocationRequiringGC;

-- An exception's stack trace is allocated, and so it is sampled where the exception is not.
VIEW throwing-methods
TITLE 'Application Methods that Throw the Most'
DESCRIPTION 'Exceptions by the innermost method of your own code'
COLUMNS site 'Site' MISSING '(no application code on the stack)', class 'Commonest Class', samples 'Samples',
        percent 'Percent', path 'Path' BELOW
SELECT site, MAX_BY(class, samples) AS class, SUM(samples) AS samples, SHARE(SUM(samples)) AS percent,
       MAX_BY(path, samples) AS path
FROM (SELECT stackTrace.ownNotInitFrame AS site, OWN_PATH(stackTrace) AS path, class, COUNT(*) AS samples
      FROM EXCEPTION_SAMPLES() WHERE NOT errorsOnly GROUP BY site, path, class)
GROUP BY site ORDER BY samples DESC LIMIT 25
OTHERWISE
SELECT site, NULL AS class, SUM(samples) AS samples, SHARE(SUM(samples)) AS percent, MAX_BY(path, samples) AS path
FROM (SELECT stackTrace.ownNotInitFrame AS site, OWN_PATH(stackTrace) AS path, COUNT(*) AS samples
      FROM ALLOCATION_SAMPLES() WHERE stackTrace.topFrame.method.name = 'fillInStackTrace' GROUP BY site, path)
GROUP BY site ORDER BY samples DESC LIMIT 25
NOTE 'The recording has no events for exceptions, so this is from the allocation samples of their stack traces.';

VIEW errors-by-site
TITLE 'Errors by Site'
DESCRIPTION 'Errors (java.lang.Error) by the innermost method of your own code, and by class'
COLUMNS site 'Site' MISSING '(no application code on the stack)', class 'Class', count 'Count', path 'Path' BELOW
SELECT stackTrace.ownNotInitFrame AS site, thrownClass AS class, COUNT(*) AS count, LAST(OWN_PATH(stackTrace)) AS path
FROM jdk.JavaErrorThrow GROUP BY site, class ORDER BY count DESC LIMIT 25;

-- The JVM samples one object for each buffer that a thread fills, and every object that is larger.
VIEW heap-growth-by-site
TITLE 'Heap Growth by Site'
DESCRIPTION 'What was made in the window and stays on the heap, by own method, largest first'
COLUMNS site 'Site' MISSING '(no application code on the stack)', class 'Commonest Class', samples 'Samples',
        percent 'Percent', bytes 'Estimated Size', heldBy 'Held By' MISSING '-', path 'Path' BELOW, call 'Call' BELOW
WITH kept AS (
  SELECT startTime AS batch, allocationTime, OWN_FRAME(stackTrace) AS site, OWN_PATH(stackTrace) AS path,
         CALL_FRAME(stackTrace) AS call, object.type AS class, heldBy,
         GREATEST(objectSize, arrayElements * 1kB / 1024, 256kB) AS size
  FROM jdk.OldObjectSample),
shares AS (
  SELECT site, path, call, class, heldBy, COUNT(*) AS samples, SHARE(SUM(size)) AS share
  FROM kept JOIN (SELECT MAX(batch) AS batch FROM kept) USING (batch)
  WHERE allocationTime >= WINDOW_START() GROUP BY site, path, call, class, heldBy)
SELECT site, MAX_BY(class, share) AS class, SUM(samples) AS samples, SHARE(SUM(share)) AS percent,
       MAX(growth) * SUM(share) AS bytes, MAX_BY(heldBy, share) FILTER (WHERE heldBy IS NOT NULL) AS heldBy,
       MAX_BY(path, share) AS path, MAX_BY(call, share) AS call
FROM shares
JOIN (SELECT NULLIF(LAST(heapUsed) - MIN(heapUsed), 0kB) AS growth FROM jdk.GCHeapSummary WHERE when = 'After GC') ON TRUE
GROUP BY site ORDER BY percent DESC LIMIT 25
NOTE 'The sizes divide the growth of the heap among the sampled objects that were still alive at {time}. Garbage in the old generation counts as alive until that is collected.'
IF SELECT MAX(startTime) AS time FROM jdk.OldObjectSample
OTHERWISE
SELECT OWN_FRAME(stackTrace) AS site, LAST(objectClass) AS class, COUNT(*) AS samples, SHARE(COUNT(*)) AS percent,
       NULL AS bytes, NULL AS heldBy, LAST(OWN_PATH(stackTrace)) AS path, LAST(CALL_FRAME(stackTrace)) AS call
FROM profiler.LiveObject | datadog.HeapLiveObject GROUP BY site ORDER BY percent DESC LIMIT 25
OTHERWISE
SELECT site, MAX_BY(class, size) AS class, NULL AS samples, SHARE(SUM(size)) AS percent, NULL AS bytes, NULL AS heldBy,
       MAX_BY(path, size) AS path, MAX_BY(call, size) AS call
FROM (SELECT OWN_FRAME(stackTrace) AS site, OWN_PATH(stackTrace) AS path, CALL_FRAME(stackTrace) AS call, class,
             SUM(weight) AS size
      FROM ALLOCATION_SAMPLES() GROUP BY site, path, call, class)
GROUP BY site ORDER BY percent DESC LIMIT 25
NOTE 'The window has no samples of objects that stayed alive, so this shows all allocation. The method that allocates the most may be innocent.';

VIEW native-allocation-by-site
TITLE 'Native Allocation by Site'
DESCRIPTION 'The calls to malloc that async-profiler sampled, by own method and thread'
COLUMNS site 'Application Method' MISSING '(no application code on the stack)', thread 'Thread',
        samples 'Samples', bytes 'Allocated', percent 'Percent', path 'Path' BELOW, call 'Call' BELOW
SELECT site, thread, SUM(samples) AS samples, SUM(bytes) AS bytes, SHARE(SUM(bytes)) AS percent,
       MAX_BY(path, bytes) AS path, MAX_BY(call, bytes) AS call
FROM (SELECT OWN_FRAME(stackTrace) AS site, thread, OWN_PATH(stackTrace) AS path, CALL_FRAME(stackTrace) AS call,
             COUNT(*) AS samples, SUM(weight) AS bytes
      FROM NATIVE_ALLOCATION_SAMPLES() GROUP BY site, thread, path, call)
GROUP BY site, thread ORDER BY bytes DESC LIMIT 25;

VIEW old-objects-by-site
TITLE 'Old Objects by Site'
DESCRIPTION 'What was made after start-up and has stayed on the heap for ten minutes, by own method'
COLUMNS site 'Site' MISSING '(no application code on the stack)', class 'Last Class', samples 'Samples',
        percent 'Percent', oldest 'Oldest', path 'Path' BELOW, call 'Call' BELOW
WITH kept AS (
  SELECT startTime AS batch, allocationTime, OWN_FRAME(stackTrace) AS site, OWN_PATH(stackTrace) AS path,
         CALL_FRAME(stackTrace) AS call, object.type AS class
  FROM jdk.OldObjectSample)
SELECT site, MAX_BY(class, allocationTime) AS class, COUNT(*) AS samples, SHARE(COUNT(*)) AS percent,
       MAX(batch - allocationTime) AS oldest, MAX_BY(path, allocationTime) AS path, MAX_BY(call, allocationTime) AS call
FROM kept JOIN (SELECT MAX(batch) AS batch FROM kept) USING (batch)
JOIN (SELECT LAST(jvmStartTime) AS started FROM jdk.JVMInformation) ON TRUE
WHERE allocationTime BETWEEN started + 15m AND batch - 10m
GROUP BY site ORDER BY samples DESC LIMIT 25;
