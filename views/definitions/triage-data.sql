-- What is wrong with the recording itself.

RULE lost-events
TITLE 'The recorder lost events' RANK 80
DESCRIPTION 'Any of its buffers was dropped'
NEEDS jdk.DataLoss
EVIDENCE '{lost} of events came faster than it could write them, so counts are too low. -XX:FlightRecorderOptions=memorysize gives it more room.'
NEXT 'events-by-count'
SELECT CASE WHEN COUNT(*) > 0 THEN 'warning' END AS severity, MIN(startTime) AS since, SUM(amount) AS lost
FROM jdk.DataLoss;

RULE truncated-stacks
TITLE 'Stack traces are cut short' RANK 95
DESCRIPTION 'Info: 5% of at least 100 samples are'
NEEDS jdk.ExecutionSample
EVIDENCE '{share%} of the samples lack the bottom of their stack, so callers count too little. The agent option stackdepth records more.'
NEXT 'hot-methods-total'
SELECT CASE WHEN share >= 0.05 AND samples >= 100 THEN 'info' END AS severity, share
FROM (SELECT SUM(truncated) / SUM(samples) AS share, SUM(samples) AS samples FROM running);
