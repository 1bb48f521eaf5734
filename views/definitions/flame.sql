-- What each type of flame graph shows: a stack trace, whether it was cut, and its weight.

VIEW flame-cpu
TITLE 'CPU Samples'
DESCRIPTION 'Stack traces by their number of CPU samples'
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(weight) AS weight
FROM CPU_SAMPLES() GROUP BY 1, 2 ORDER BY weight DESC;

VIEW flame-wall
TITLE 'Wall-Clock Time'
DESCRIPTION 'Stack traces by the time that threads with work spent in them, running or waiting'
SELECT stackTrace AS stack, truncated, SUM(duration) AS weight
FROM THREAD_TIME() WHERE state != 'idle' GROUP BY 1, 2 ORDER BY weight DESC;

VIEW flame-allocation
TITLE 'Bytes Allocated'
DESCRIPTION 'Stack traces by the number of bytes that they allocated'
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(weight) AS weight
FROM ALLOCATION_SAMPLES() GROUP BY 1, 2 ORDER BY weight DESC;

VIEW flame-native
TITLE 'Native Bytes Allocated'
DESCRIPTION 'Stack traces by the bytes of their sampled calls to malloc'
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(weight) AS weight
FROM NATIVE_ALLOCATION_SAMPLES() GROUP BY 1, 2 ORDER BY weight DESC;

VIEW flame-locks
TITLE 'Time Blocked on Locks and Pools'
DESCRIPTION 'Stack traces by the time spent waiting for a lock or a pool'
SELECT stackTrace AS stack, truncated, SUM(duration) AS weight
FROM LOCK_WAITS() GROUP BY 1, 2 ORDER BY weight DESC
NOTE 'Waits that were too short to be recorded are missing.';

VIEW flame-io
TITLE 'Time in Sockets and Files'
DESCRIPTION 'Stack traces by the time spent in socket and file calls'
SELECT stackTrace AS stack, truncated, SUM(duration) AS weight
FROM IO_WAITS() GROUP BY 1, 2 ORDER BY weight DESC
NOTE 'Calls that were too short to be recorded are missing.';

VIEW flame-exceptions
TITLE 'Exceptions and Errors'
DESCRIPTION 'Stack traces by the number of exceptions that they created'
SELECT stackTrace AS stack, stackTrace.truncated AS truncated, SUM(weight) AS weight
FROM EXCEPTION_SAMPLES() GROUP BY 1, 2 ORDER BY weight DESC;
