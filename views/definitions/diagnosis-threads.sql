-- What threads do, and what they wait for.

VIEW threads
TITLE 'Threads'
DESCRIPTION 'What the threads are doing at the end of the window, grouped by pool and place'
COLUMNS count 'Count', state 'State', longest 'Longest' MISSING '-', pool 'Pool', site 'Site' MISSING '-' TRUNCATE BEGINNING,
        waitingFor 'Waiting For' MISSING '-', path 'Path' BELOW, call 'Call' BELOW
SELECT SUM(count) AS count, state, MAX(longest) AS longest, pool, site, waitingFor, path, call
FROM (SELECT SUM(weight) AS count, state, MAX(stayed) AS longest, pool, site, waitingFor, path, call
      FROM THREADS() WHERE state != 'idle' GROUP BY state, pool, site, waitingFor, path, call
      UNION ALL
      SELECT count, 'idle' AS state, NULL AS a, CASE WHEN count >= 3 THEN pool ELSE '(other threads)' END,
             NULL AS b, NULL AS c, NULL AS d, NULL AS e
      FROM (SELECT SUM(weight) AS count, pool FROM THREADS() WHERE state = 'idle' GROUP BY pool))
GROUP BY state, pool, site, waitingFor, path, call
ORDER BY state = 'idle', state = 'sleep', pool = '(other threads)', count DESC, longest DESC LIMIT 20;

VIEW blockers
TREE TITLE 'Blockers'
DESCRIPTION 'Who holds up whom at the end of the window, as a tree from each root cause'
SELECT * FROM BLOCKERS() LIMIT 20;

VIEW time-by-site
TITLE 'Wall-Clock Time by Site'
DESCRIPTION 'The time of all threads that have work, by own method and state'
COLUMNS site 'Site' MISSING '(only the JDK''s code)', total 'Total', running 'Running' MISSING '-',
        io 'I/O' MISSING '-', lock 'Lock' MISSING '-', pool 'Pool' MISSING '-', future 'Future' MISSING '-',
        sleep 'Sleep' MISSING '-', path 'Path' BELOW, call 'Call' BELOW
SELECT site, SUM(spent) AS total,
       SUM(spent) FILTER (WHERE state = 'running') AS running,
       SUM(spent) FILTER (WHERE state = 'io') AS io,
       SUM(spent) FILTER (WHERE state = 'lock') AS lock,
       SUM(spent) FILTER (WHERE state = 'pool') AS pool,
       SUM(spent) FILTER (WHERE state = 'future') AS future,
       SUM(spent) FILTER (WHERE state = 'sleep') AS sleep,
       MAX_BY(path, spent) AS path, MAX_BY(call, spent) AS call
FROM (SELECT site, state, path, call, SUM(duration) AS spent FROM THREAD_TIME() WHERE state != 'idle'
      GROUP BY site, state, path, call)
GROUP BY site ORDER BY total DESC LIMIT 25;

VIEW time-by-entry
TITLE 'Wall-Clock Time by Entry'
DESCRIPTION 'The same time by the outermost own method: which endpoint, job or listener is slow'
COLUMNS entry 'Entry' MISSING '(only the JDK''s code)', total 'Total', running 'Running' MISSING '-',
        io 'I/O' MISSING '-', lock 'Lock' MISSING '-', pool 'Pool' MISSING '-', future 'Future' MISSING '-',
        sleep 'Sleep' MISSING '-', path 'Path' BELOW, call 'Call' BELOW
SELECT entry, SUM(spent) AS total,
       SUM(spent) FILTER (WHERE state = 'running') AS running,
       SUM(spent) FILTER (WHERE state = 'io') AS io,
       SUM(spent) FILTER (WHERE state = 'lock') AS lock,
       SUM(spent) FILTER (WHERE state = 'pool') AS pool,
       SUM(spent) FILTER (WHERE state = 'future') AS future,
       SUM(spent) FILTER (WHERE state = 'sleep') AS sleep,
       MAX_BY(path, spent) AS path, MAX_BY(call, spent) AS call
FROM (SELECT entry, state, path, call, SUM(duration) AS spent FROM THREAD_TIME() WHERE state != 'idle'
      GROUP BY entry, state, path, call)
GROUP BY entry ORDER BY total DESC LIMIT 25;

VIEW blocked-by-site
TITLE 'Time Blocked on Locks and Pools, by Site'
DESCRIPTION 'Waits for locks and pools, ended or not, by own method and by the class that was waited for'
COLUMNS site 'Application Method', class 'Lock Class', waits 'Waits', longest 'Longest', total 'Total',
        waiting 'Still Waiting', path 'Path' BELOW, call 'Call' BELOW
SELECT site, class, SUM(waits) AS waits, MAX(longest) AS longest, SUM(duration) AS total, SUM(waiting) AS waiting,
       MAX_BY(path, duration) AS path, MAX_BY(call, duration) AS call
FROM LOCK_WAITS() GROUP BY site, class ORDER BY total DESC LIMIT 25;

VIEW slow-io
TITLE 'Time in Sockets and Files, by Site'
DESCRIPTION 'Time in socket and file calls, ended or not, by host or path and by own method'
COLUMNS target 'Host or Path', site 'Application Method', calls 'Calls', longest 'Longest', total 'Total',
        waiting 'Still Waiting', path 'Path' BELOW, call 'Call' BELOW
-- A server's peers each have a port of their own, and would get a row each.
WITH calls AS (
  SELECT COALESCE(file, host) AS place, port, site, COALESCE(host || COALESCE(site || '', ''), '') AS peer,
         waits, waiting, longest, duration, path, call
  FROM IO_WAITS())
SELECT COALESCE(place || CASE WHEN ports > 8 AND port >= 32768 THEN ':*' ELSE ':' || port END, place) AS target,
       site, SUM(waits) AS calls, MAX(longest) AS longest, SUM(duration) AS total, SUM(waiting) AS waiting,
       MAX_BY(path, duration) AS path, MAX_BY(call, duration) AS call
FROM calls JOIN (SELECT peer, COUNT(DISTINCT port) AS ports FROM calls GROUP BY peer) USING (peer)
GROUP BY target, site ORDER BY total DESC LIMIT 25;

VIEW process-resources
FORM TITLE 'Process Resources'
DESCRIPTION 'The descriptors, processors and resident memory of the process, as the agent last sampled them'
COLUMNS descriptors 'Open Descriptors', descriptorLimit 'Descriptor Limit', sockets 'Sockets', files 'Files',
        pipes 'Pipes', commonestPath 'Most Opened File', commonestCount 'Times Opened',
        onlineProcessors 'Online Processors', allowedProcessors 'Allowed Processors',
        quota 'Quota in Processors' MISSING 'none', residentSize 'Resident Size'
SELECT LAST(sockets + files + pipes + otherDescriptors) AS descriptors, LAST(descriptorLimit) AS descriptorLimit,
       LAST(sockets) AS sockets, LAST(files) AS files, LAST(pipes) AS pipes, LAST(commonestPath) AS commonestPath,
       LAST(commonestCount) AS commonestCount, LAST(onlineProcessors) AS onlineProcessors,
       LAST(allowedProcessors) AS allowedProcessors, LAST(quota) AS quota, LAST(residentSize) AS residentSize
FROM jfrview.ProcessSample;

VIEW descriptor-leaks
TITLE 'Descriptors That Stayed Open'
DESCRIPTION 'The own methods that opened files and sockets and did not close them, while descriptors were growing'
COLUMNS site 'Site' MISSING '(no application code on the stack)', target 'Last Opened' MISSING '-', samples 'Samples',
        failures 'Found None Left', path 'Path' BELOW, call 'Call' BELOW
SELECT OWN_FRAME(stackTrace) AS site, LAST(path) AS target, COUNT(*) FILTER (WHERE NOT failed) AS samples,
       COUNT(*) FILTER (WHERE failed) AS failures, LAST(OWN_PATH(stackTrace)) AS path, LAST(CALL_FRAME(stackTrace)) AS call
FROM jfrview.OpenDescriptor GROUP BY site ORDER BY samples DESC, failures DESC LIMIT 25;

VIEW thread-starters
TITLE 'Application Methods that Start Threads'
DESCRIPTION 'Started threads by the innermost method of your own code'
COLUMNS site 'Site' MISSING '(no application code on the stack)', threads 'Threads', thread 'Last Started',
        path 'Path' BELOW, call 'Call' BELOW
SELECT OWN_FRAME(stackTrace) AS site, COUNT(*) AS threads, LAST(thread) AS thread, LAST(OWN_PATH(stackTrace)) AS path,
       LAST(CALL_FRAME(stackTrace)) AS call
FROM jdk.ThreadStart GROUP BY site ORDER BY threads DESC LIMIT 25;
