-- What each type of flame graph shows: a stack trace, whether it was cut, and its weight.

VIEW flame-cpu
TITLE 'CPU Samples'
DESCRIPTION 'Stack traces by their number of CPU samples'
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, COUNT(*) AS weight
FROM jdk.ExecutionSample GROUP BY 1, 2 ORDER BY weight DESC
NOTE 'These are wall-clock samples, so they count waiting threads as well as running threads.'
IF SELECT COUNT(*) FROM jdk.ExecutionSample WHERE state = 'STATE_SLEEPING'
OTHERWISE
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(COALESCE(weight, 1)) AS weight
FROM jdk.CPUTimeSample | datadog.ExecutionSample GROUP BY 1, 2 ORDER BY weight DESC;

VIEW flame-allocation
TITLE 'Bytes Allocated'
DESCRIPTION 'Stack traces by the number of bytes that they allocated'
-- A thread's first sample carries all that it allocated before the recording.
SELECT stack, truncated, SUM(bytes) AS weight
FROM (SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(weight) AS bytes
      FROM jdk.ObjectAllocationSample GROUP BY 1, 2
      UNION ALL
      SELECT FIRST(stackTrace), FIRST(stackTrace.truncated), -FIRST(weight)
      FROM jdk.ObjectAllocationSample | jdk.ThreadStart GROUP BY eventThread, eventThread.virtual
      HAVING COUNT(*) = COUNT(weight) AND FIRST(weight) = MAX(weight) AND MAX(weight) > 1MB
         AND FIRST(IS_SELECTED())
         AND (NOT COALESCE(eventThread.virtual, FALSE) OR FIRST(endTime) < WINDOW_START() + 1s))
GROUP BY 1, 2 HAVING SUM(bytes) > 0 ORDER BY weight DESC
NOTE 'The first sample of some threads is left out of the allocated bytes, because it may include memory that the thread allocated long before.'
IF SELECT COUNT(*) FROM jdk.ObjectAllocationSample | jdk.ThreadStart GROUP BY eventThread
   HAVING COUNT(*) = COUNT(weight) AND FIRST(weight) = MAX(weight) AND MAX(weight) > 1MB
      AND FIRST(IS_SELECTED())
OTHERWISE
SELECT stackTrace AS stack, stackTrace.truncated AS truncated,
       SUM(COALESCE(tlabSize, allocationSize)) AS weight
FROM jdk.ObjectAllocationInNewTLAB | jdk.ObjectAllocationOutsideTLAB GROUP BY 1, 2 ORDER BY weight DESC;

VIEW flame-locks
TITLE 'Time Blocked on Locks'
DESCRIPTION 'Stack traces by the time spent waiting for a monitor or a java.util.concurrent lock'
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(duration) AS weight
FROM jdk.JavaMonitorEnter | jdk.ThreadPark
WHERE eventType LIKE '%Enter' OR parkedClass LIKE 'java.util.concurrent.locks.%Sync'
   OR parkedClass = 'java.util.concurrent.locks.StampedLock'
GROUP BY 1, 2 ORDER BY weight DESC
NOTE 'Only waits that were long enough to be recorded are counted.';

VIEW flame-io
TITLE 'Time in Sockets and Files'
DESCRIPTION 'Stack traces by the time spent in socket and file calls'
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(duration) AS weight
FROM jdk.SocketRead | jdk.SocketWrite | jdk.FileRead | jdk.FileWrite | jdk.FileForce
GROUP BY 1, 2 ORDER BY weight DESC
NOTE 'Only recorded calls are counted. Calls shorter than the recording''s threshold are missing.';

VIEW flame-exceptions
TITLE 'Exceptions and Errors'
DESCRIPTION 'Stack traces by the number of exceptions that they created'
-- The constructor of Error records a second event.
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, COUNT(*) AS weight
FROM jdk.JavaExceptionThrow WHERE COALESCE(stackTrace.topFrame.method.type != 'java.lang.Error', TRUE)
GROUP BY 1, 2 ORDER BY weight DESC
OTHERWISE
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, COUNT(*) AS weight
FROM jdk.JavaErrorThrow GROUP BY 1, 2 ORDER BY weight DESC
NOTE 'The recording has events only for errors (java.lang.Error), so other exceptions are missing.';
