-- What the store remembers. These read its summaries, and not the recording.

VIEW incidents
TITLE 'Incidents'
DESCRIPTION 'The incidents that the agent has captured, newest first. Each file is a source for any command'
COLUMNS start 'Start', end 'Last Seen', ongoing 'Ongoing', severity 'Severity', rule 'Rule', service 'Service',
        pid 'PID', finding 'Finding', responsible 'Who', callPath 'Path', path 'File'
SELECT startTime AS start, lastSeen AS "end", ongoing, severity, rule, service, pid, finding, responsible, callPath,
       chunkFile AS path
FROM jfrview.Incident ORDER BY start DESC;

VIEW history
TITLE 'History'
DESCRIPTION 'The timeline of the last days, with the own methods that ran and waited the most'
SPARKLINES
COLUMNS time 'Time', cpu 'CPU' MISSING '-', gcPauses 'GC Pauses' MISSING '-',
        heap 'Heap after GC' MISSING '-', allocated 'Allocated' MISSING '-',
        blocked 'Blocked' MISSING '-', io 'I/O' MISSING '-', exceptions 'Exceptions' MISSING '-',
        cpuSite 'Most CPU' MISSING '-' TRUNCATE BEGINNING, waitSite 'Most Waiting' MISSING '-' TRUNCATE BEGINNING
SELECT time, cpu, gcPauses, heap, allocated, blocked, io, exceptions, cpuSite, waitSite
FROM (SELECT BUCKET(startTime, GREATEST(1m, WINDOW_STEP())) AS time,
             SHARE(SUM(length * cpu), SUM(length) FILTER (WHERE cpu IS NOT NULL)) AS cpu, SUM(gcPauses) AS gcPauses,
             MAX(heap) AS heap, SUM(allocated) AS allocated, SUM(blocked) AS blocked, SUM(io) AS io,
             SUM(exceptions) AS exceptions
      FROM jfrview.History GROUP BY time)
LEFT JOIN (SELECT time, MAX_BY(shortSite, samples) AS cpuSite
           FROM (SELECT BUCKET(startTime, GREATEST(1m, WINDOW_STEP())) AS time, shortSite, SUM(samples) AS samples
                 FROM jfrview.HistoryCpu WHERE shortSite != '(other methods)' GROUP BY time, shortSite)
           GROUP BY time) USING (time)
LEFT JOIN (SELECT time, MAX_BY(shortSite, waited) AS waitSite
           FROM (SELECT BUCKET(startTime, GREATEST(1m, WINDOW_STEP())) AS time, shortSite, SUM(waited) AS waited
                 FROM jfrview.HistoryWaiting WHERE shortSite != '(other methods)' GROUP BY time, shortSite)
           GROUP BY time) USING (time)
ORDER BY time
NOTE 'Each row covers the time up to the next, and a shorter window has finer rows. The heap is the highest in that time. The other columns are as in timeline.';

VIEW history-signs
FORM TITLE 'Vital Signs in the History'
DESCRIPTION 'The totals and the peaks of the history in the window'
COLUMNS cpu 'CPU', gcPauses 'GC Pauses', heap 'Most Heap', allocated 'Allocated', blocked 'Blocked', io 'I/O',
        exceptions 'Exceptions', threads 'Most Threads', descriptors 'Most Descriptors', residentSize 'Most Resident'
SELECT AVG(cpu / (1m / length)) / AVG(length / 1m) FILTER (WHERE cpu IS NOT NULL) AS cpu,
       SUM(gcPauses) AS gcPauses, MAX(heap) AS heap, SUM(allocated) AS allocated, SUM(blocked) AS blocked,
       SUM(io) AS io, SUM(exceptions) AS exceptions, MAX(threads) AS threads, MAX(descriptors) AS descriptors,
       MAX(residentSize) AS residentSize
FROM jfrview.History;

VIEW history-cpu
TITLE 'CPU in the History'
DESCRIPTION 'The own methods with the most CPU samples in the history'
COLUMNS site 'Site' MISSING '(no application code on the stack)', samples 'Samples', percent 'Percent'
SELECT site, SUM(samples) AS samples, SHARE(SUM(samples)) AS percent
FROM jfrview.HistoryCpu GROUP BY site ORDER BY samples DESC LIMIT 25
NOTE 'A method counts only in the minutes in which it was among the top eight.'
IF SELECT COUNT(*) FROM jfrview.HistoryCpu WHERE site = '(other methods)';

VIEW history-waiting
TITLE 'Waiting in the History'
DESCRIPTION 'The own methods in which threads with work waited the longest in the history'
COLUMNS site 'Site' MISSING '(no application code on the stack)', waited 'Waited', percent 'Percent'
SELECT site, SUM(waited) AS waited, SHARE(SUM(waited)) AS percent
FROM jfrview.HistoryWaiting GROUP BY site ORDER BY waited DESC LIMIT 25
NOTE 'A method counts only in the minutes in which it was among the top eight.'
IF SELECT COUNT(*) FROM jfrview.HistoryWaiting WHERE site = '(other methods)';

VIEW history-allocation
TITLE 'Allocation in the History'
DESCRIPTION 'The own methods that allocated the most in the history'
COLUMNS site 'Site' MISSING '(no application code on the stack)', allocated 'Allocated', percent 'Percent'
SELECT site, SUM(allocated) AS allocated, SHARE(SUM(allocated)) AS percent
FROM jfrview.HistoryAllocation GROUP BY site ORDER BY allocated DESC LIMIT 25
NOTE 'A method counts only in the minutes in which it was among the top eight.'
IF SELECT COUNT(*) FROM jfrview.HistoryAllocation WHERE site = '(other methods)';

VIEW history-exceptions
TITLE 'Exceptions in the History'
DESCRIPTION 'The own methods that created the most exceptions in the history'
COLUMNS site 'Site' MISSING '(no application code on the stack)', exceptions 'Exceptions', percent 'Percent'
SELECT site, SUM(exceptions) AS exceptions, SHARE(SUM(exceptions)) AS percent
FROM jfrview.HistoryExceptions GROUP BY site ORDER BY exceptions DESC LIMIT 25
NOTE 'These are estimates: the count of each minute is divided as its samples were. A method counts only in the minutes in which it was among the top eight.';
