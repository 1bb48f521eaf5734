VIEW file-reads-by-path
TITLE 'File Reads by Path'
DESCRIPTION 'The number of recorded reads and the bytes read, for each file'
COLUMNS path 'Path' HEIGHT 5, reads 'Reads', total 'Total Read'
SELECT path, COUNT(*) AS reads, SUM(bytesRead) AS total
FROM jdk.FileRead GROUP BY path ORDER BY total DESC;

VIEW file-writes-by-path
TITLE 'File Writes by Path'
DESCRIPTION 'The number of recorded writes and the bytes written, for each file'
COLUMNS path 'Path' HEIGHT 5, writes 'Writes', total 'Total Written'
SELECT path, COUNT(*) AS writes, SUM(bytesWritten) AS total
FROM jdk.FileWrite GROUP BY path ORDER BY total DESC;

VIEW socket-reads-by-host
TITLE 'Socket Reads by Host'
DESCRIPTION 'The number of recorded socket reads and the bytes read, for each remote host'
COLUMNS host 'Host' HEIGHT 2, reads 'Reads', total 'Total Read'
SELECT host, COUNT(*) AS reads, SUM(bytesRead) AS total
FROM jdk.SocketRead GROUP BY host ORDER BY total DESC;

VIEW socket-writes-by-host
TITLE 'Socket Writes by Host'
DESCRIPTION 'The number of recorded socket writes and the bytes written, for each remote host'
COLUMNS host 'Host' HEIGHT 2, writes 'Writes', total 'Total Written'
SELECT host, COUNT(*) AS writes, SUM(bytesWritten) AS total
FROM jdk.SocketWrite GROUP BY host ORDER BY total DESC;

VIEW contention-by-address
TITLE 'Contention by Monitor Address'
DESCRIPTION 'Each contended monitor, and how many threads waited for it'
COLUMNS address 'Monitor Address', class 'Class', threads 'Threads' FLEXIBLE, longest 'Max Duration'
SELECT address, monitorClass AS class, COUNT(DISTINCT eventThread) AS threads,
       MAX(duration) AS longest
FROM jdk.JavaMonitorEnter GROUP BY address, class ORDER BY longest DESC;

VIEW contention-by-class
TITLE 'Contention by Lock Class'
DESCRIPTION 'Waits to enter a synchronized block, by the class of the lock'
COLUMNS class 'Lock Class', count 'Count', average 'Avg.', p90 'P90', longest 'Max.'
SELECT monitorClass AS class, COUNT(*) AS count, AVG(duration) AS average, P90(duration) AS p90,
       MAX(duration) AS longest
FROM jdk.JavaMonitorEnter GROUP BY class ORDER BY longest DESC;

VIEW contention-by-site
TITLE 'Contention by Site'
DESCRIPTION 'Waits to enter a synchronized block, by the method that waited'
COLUMNS site 'StackTrace', count 'Count', average 'Avg.', longest 'Max.'
SELECT TOP_FRAME(stackTrace) AS site, COUNT(*) AS count, AVG(duration) AS average,
       MAX(duration) AS longest
FROM jdk.JavaMonitorEnter GROUP BY site ORDER BY longest DESC;

VIEW contention-by-thread
TITLE 'Contention by Thread'
DESCRIPTION 'Waits to enter a synchronized block, by the thread that waited'
COLUMNS thread 'Thread', count 'Count', average 'Avg', p90 'P90', longest 'Max.'
SELECT eventThread AS thread, COUNT(*) AS count, AVG(duration) AS average, P90(duration) AS p90,
       MAX(duration) AS longest
FROM jdk.JavaMonitorEnter GROUP BY thread ORDER BY longest DESC;

VIEW monitor-inflation
TITLE 'Monitor Inflation'
DESCRIPTION 'Where lightweight locks were inflated to full monitors'
COLUMNS site 'Stack Trace', class 'Monitor Class', count 'Count', total 'Total Duration'
SELECT TOP_FRAME(stackTrace) AS site, monitorClass AS class, COUNT(*) AS count,
       SUM(duration) AS total
FROM jdk.JavaMonitorInflate GROUP BY site, class ORDER BY total DESC;

VIEW latencies-by-type
TITLE 'Latencies by Type'
DESCRIPTION 'The time that threads spent waiting, by the kind of wait'
COLUMNS type 'Event Type', count 'Count', average 'Average', p99 'P 99', longest 'Longest',
        total 'Total'
SELECT eventType.label AS type, COUNT(*) AS count, AVG(duration) AS average, P99(duration) AS p99,
       MAX(duration) AS longest, SUM(duration) AS total
FROM jdk.JavaMonitorEnter | jdk.JavaMonitorWait | jdk.ThreadPark | jdk.ThreadSleep
   | jdk.SocketRead | jdk.SocketWrite | jdk.FileRead | jdk.FileWrite
GROUP BY type ORDER BY total DESC;

VIEW pinned-threads
TITLE 'Pinned Virtual Threads'
DESCRIPTION 'Where virtual threads blocked while pinned to their carrier thread'
COLUMNS method 'Method', count 'Pinned Count', longest 'Longest Pinning', total 'Total Time Pinned'
SELECT APPLICATION_FRAME(stackTrace) AS method, COUNT(*) AS count, MAX(duration) AS longest,
       SUM(duration) AS total
FROM jdk.VirtualThreadPinned GROUP BY method ORDER BY total DESC;
