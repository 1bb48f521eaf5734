VIEW exception-by-type
TITLE 'Exceptions by Type'
DESCRIPTION 'The number of recorded exceptions and errors of each class'
COLUMNS class 'Class', count 'Count'
SELECT class, SUM(weight) AS count
FROM EXCEPTION_SAMPLES() GROUP BY class ORDER BY count DESC;

VIEW exception-by-message
TITLE 'Exceptions by Message'
DESCRIPTION 'The number of recorded exceptions and errors with each message'
COLUMNS message 'Message', count 'Count'
SELECT message, SUM(weight) AS count
FROM EXCEPTION_SAMPLES() GROUP BY message ORDER BY count DESC;

VIEW exception-by-site
TITLE 'Exceptions by Site'
DESCRIPTION 'The number of recorded exceptions and errors that each method created'
COLUMNS method 'Method', count 'Count'
SELECT stackTrace.topNotInitFrame AS method, SUM(weight) AS count
FROM EXCEPTION_SAMPLES() GROUP BY method ORDER BY count DESC;

VIEW exception-count
FORM TITLE 'Exception Statistics'
DESCRIPTION 'How many exceptions the JVM created in the window, according to its own counter'
COLUMNS exceptions 'Exceptions Thrown'
SELECT SUM(exceptions) AS exceptions FROM EXCEPTION_COUNTS()
NOTE 'The JVM recorded its exception counter only once in this window, so the number of new exceptions is unknown.'
IF SELECT COUNT(*) FROM EXCEPTION_COUNTS() HAVING COUNT(*) = 1 AND COUNT(exceptions) = 0
OTHERWISE
SELECT SUM(count) AS exceptions FROM datadog.ExceptionCount
NOTE 'Datadog writes its count when a chunk ends, for the whole chunk.';
