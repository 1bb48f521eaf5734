-- Each clause of the format of view files.
WITH waits AS (SELECT eventThread AS thread, duration, startTime, stackTrace FROM jdk.JavaMonitorEnter);

VIEW stored-table
TITLE 'Waits' DESCRIPTION 'By thread'
COLUMNS thread 'Thread' MISSING 'none' TRUNCATE BEGINNING HEIGHT 2, count LEFT FLEXIBLE, longest 'Longest' DECIMALS 3
SELECT host AS thread, COUNT(*) AS count, MAX(duration) AS longest FROM no.SuchEvent GROUP BY host
OTHERWISE SELECT thread, COUNT(*) AS count, MAX(duration) AS longest FROM waits GROUP BY thread ORDER BY 1
NOTE 'Always.'
NOTE 'Never.' IF SELECT thread FROM waits WHERE duration > 1h;

VIEW stored-form FORM
SELECT COUNT(*) AS count FROM waits;

VIEW stored-steps SPARKLINES
SELECT BUCKET(startTime, 5s) AS time, COUNT(*) AS count FROM waits GROUP BY time;

RULE stored-rule
TITLE 'Waits' DESCRIPTION 'Any' RANK 1
NEEDS jdk.JavaMonitorEnter | jdk.ThreadPark
NEEDS (SELECT thread FROM waits) ELSE 'nothing waits'
EVIDENCE '{count} waits, {share%} of all[, by {nobody}].'
RESPONSIBLE '[{thread}]'
NEXT 'stored-table thread={thread}'
SELECT 'critical' AS severity, COUNT(*) AS count, SHARE(COUNT(*)) AS share, NULL AS nobody,
       LAST(thread) AS thread, MIN(startTime) AS since
FROM waits;
