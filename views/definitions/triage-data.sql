-- What is wrong with the recording itself.

RULE lost-events
TITLE 'Flight Recorder lost events' RANK 80
DESCRIPTION 'Flight Recorder dropped at least one buffer of events.'
NEEDS jdk.DataLoss
EVIDENCE 'Flight Recorder dropped {lost} of events because it could not write them fast enough, so event counts are too low. Raise memorysize in -XX:FlightRecorderOptions to give it more buffer space.'
NEXT 'events-by-count'
SELECT CASE WHEN COUNT(*) > 0 THEN 'warning' END AS severity, MIN(startTime) AS since, SUM(amount) AS lost
FROM jdk.DataLoss;

RULE truncated-stacks
TITLE 'Stack traces are truncated' RANK 95
DESCRIPTION 'There are at least 100 CPU samples, and 5% of them have a truncated stack trace. The finding is always info.'
NEEDS CPU_SAMPLES()
EVIDENCE '{share%} of the CPU samples are missing their outermost frames, so the methods in those frames are undercounted. Raise the agent option stackdepth to record more frames.'
NEXT 'hot-methods-total'
SELECT CASE WHEN share >= 0.05 AND samples >= 100 THEN 'info' END AS severity, share
FROM (SELECT SUM(truncated) / SUM(everything) AS share, SUM(everything) AS samples FROM sampled);
