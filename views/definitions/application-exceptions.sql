-- Each Error gives a JavaErrorThrow and two JavaExceptionThrow: one from Throwable's constructor,
-- and a repeat from Error's. Either event type can be switched off, and the second can be throttled.

VIEW exception-by-type
TITLE 'Exceptions by Type'
DESCRIPTION 'The number of recorded exceptions and errors of each class'
COLUMNS class 'Class', count 'Count'
SELECT class, GREATEST(errors, throws - GREATEST(errors, repeats)) AS count
FROM (SELECT thrownClass AS class,
             COUNT(*) FILTER (WHERE eventType LIKE '%ErrorThrow') AS errors,
             COUNT(*) FILTER (WHERE eventType LIKE '%ExceptionThrow') AS throws,
             COUNT(*) FILTER (WHERE eventType LIKE '%ExceptionThrow'
                              AND stackTrace.topFrame.method.type = 'java.lang.Error') AS repeats
      FROM jdk.JavaExceptionThrow | jdk.JavaErrorThrow GROUP BY 1)
ORDER BY count DESC;

VIEW exception-by-message
TITLE 'Exceptions by Message'
DESCRIPTION 'The number of recorded exceptions and errors with each message'
COLUMNS message 'Message', count 'Count'
SELECT message, GREATEST(errors, throws - GREATEST(errors, repeats)) AS count
FROM (SELECT message AS message,
             COUNT(*) FILTER (WHERE eventType LIKE '%ErrorThrow') AS errors,
             COUNT(*) FILTER (WHERE eventType LIKE '%ExceptionThrow') AS throws,
             COUNT(*) FILTER (WHERE eventType LIKE '%ExceptionThrow'
                              AND stackTrace.topFrame.method.type = 'java.lang.Error') AS repeats
      FROM jdk.JavaExceptionThrow | jdk.JavaErrorThrow GROUP BY 1)
ORDER BY count DESC;

VIEW exception-by-site
TITLE 'Exceptions by Site'
DESCRIPTION 'The number of recorded exceptions and errors that each method created'
COLUMNS method 'Method', count 'Count'
SELECT method, GREATEST(errors, throws - GREATEST(errors, repeats)) AS count
FROM (SELECT stackTrace.topNotInitFrame AS method,
             COUNT(*) FILTER (WHERE eventType LIKE '%ErrorThrow') AS errors,
             COUNT(*) FILTER (WHERE eventType LIKE '%ExceptionThrow') AS throws,
             COUNT(*) FILTER (WHERE eventType LIKE '%ExceptionThrow'
                              AND stackTrace.topFrame.method.type = 'java.lang.Error') AS repeats
      FROM jdk.JavaExceptionThrow | jdk.JavaErrorThrow GROUP BY 1)
ORDER BY count DESC;

VIEW exception-count
FORM TITLE 'Exception Statistics'
DESCRIPTION 'How many exceptions the JVM created in the window, according to its own counter'
COLUMNS exceptions 'Exceptions Thrown'
SELECT SUM(growth) AS exceptions
FROM (SELECT DIFF(throwables) AS growth FROM jdk.ExceptionStatistics GROUP BY jvm)
NOTE 'The JVM recorded its exception counter only once in this window, so the number of new exceptions is unknown.'
IF SELECT COUNT(*) FROM jdk.ExceptionStatistics HAVING COUNT(*) = 1;
