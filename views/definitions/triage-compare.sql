-- Against another release or time. A method is joined by its name, which is all that two JVMs share.

RULE more-cpu
TITLE 'A method uses more CPU than in the baseline' RANK 57
DESCRIPTION 'With compare: an own method has 50 CPU samples and 10% of all. That is 1.5 times as many per second as in the baseline at the same sampling period, and 2.5 times as many against all other methods.'
NEEDS CPU_SAMPLES()
NEEDS (SELECT 1 FROM BASELINE((SELECT SUM(weight) AS samples FROM CPU_SAMPLES())) WHERE samples >= 20)
ELSE 'the baseline has fewer than 20 CPU samples'
EVIDENCE 'The method has {samples} CPU samples, which is {share%} of all. In the baseline, it has {usual} of {usualOfAll}.'
RESPONSIBLE '{site}'
STACKS 'CPU_SAMPLES()'
CHARTS 'cpu'
NEXT 'hot-application-methods'
WITH methods AS (SELECT method || '' AS name, LAST(method) AS site, SUM(samples) AS samples FROM running GROUP BY name),
     totals AS (SELECT SUM(samples) AS samples, WINDOW_LENGTH() AS length FROM running),
     sampler AS (SELECT LAST(TIMESPAN(value)) AS period FROM jdk.ActiveSetting
                 WHERE id.name = 'jdk.ExecutionSample' AND name IN ('period', 'interval'))
SELECT 'warning' AS severity, site, samples, samples / ofAll AS share, usual, usualOfAll
FROM (SELECT now.site AS site, now.samples AS samples, COALESCE(old.samples, 0) AS usual, totals.samples AS ofAll,
             totals.length AS length, before.samples AS usualOfAll, before.length AS past,
             COALESCE(NULLIF(earlier.period / sampler.period, 0), 1) AS oftener
      FROM methods AS now LEFT JOIN BASELINE(methods) AS old USING (name) JOIN totals ON TRUE JOIN BASELINE(totals) AS before ON TRUE
      JOIN sampler ON TRUE JOIN BASELINE(sampler) AS earlier ON TRUE)
WHERE site IS NOT NULL AND samples >= GREATEST(50, 0.1 * ofAll) AND usualOfAll >= 20 AND samples / length >= 1.5 * oftener * usual / past
  AND samples * (usualOfAll - usual + 1) >= 2.5 * (usual + 2) * (ofAll - samples)
ORDER BY samples DESC LIMIT 3;

RULE more-waiting
TITLE 'A method waits more than in the baseline' RANK 58
DESCRIPTION 'With compare: on average, half a thread waits in an own method. That is three times as much as in the baseline, beyond any growth in CPU time.'
NEEDS (SELECT time FROM rounds) ELSE 'the window has no recent thread samples of the agent'
NEEDS (SELECT time FROM BASELINE(rounds)) ELSE 'the baseline has no thread samples of the agent'
EVIDENCE 'On average, {threads} threads waited there. In the baseline, {usual} did.'
RESPONSIBLE '{site}'
CHARTS 'threads'
NEXT 'time-by-site'
WITH waits AS (SELECT site || '' AS name, LAST(site) AS site, SUM(duration) / WINDOW_LENGTH() AS threads,
                      MAX_BY(path, duration) AS path, MAX_BY(call, duration) AS call
               FROM THREAD_TIME() WHERE state NOT IN ('idle', 'running') AND site IS NOT NULL GROUP BY name),
     effort AS (SELECT AVG(work) AS work FROM working)
SELECT 'warning' AS severity, now.site AS site, now.path AS path, now.call AS call, now.threads AS threads, COALESCE(old.threads, 0) AS usual
FROM waits AS now LEFT JOIN BASELINE(waits) AS old USING (name) JOIN effort ON TRUE JOIN BASELINE(effort) AS before ON TRUE
WHERE before.work > 0s AND now.threads >= 0.5 AND now.threads >= 3 * GREATEST(1, effort.work / before.work) * GREATEST(old.threads, 0.1)
ORDER BY threads DESC LIMIT 3;

RULE more-allocation
TITLE 'A method allocates more than in the baseline' RANK 59
DESCRIPTION 'With compare: an own method allocates 10 MB per second and 20% of all. That is twice as much as in the baseline, and three times as much against all other methods.'
NEEDS ALLOCATION_SAMPLES()
EVIDENCE 'The method allocates about {rate}. In the baseline, it allocates {usual}.'
RESPONSIBLE '{site}'
STACKS 'ALLOCATION_SAMPLES()'
CHARTS 'allocated'
NEXT 'allocating-methods'
WITH sites AS (SELECT site || '' AS name, LAST(site) AS site, SUM(bytes) / WINDOW_LENGTH() AS rate, SHARE(SUM(bytes)) AS share
               FROM (SELECT OWN_FRAME(stackTrace) AS site, SUM(weight) AS bytes FROM ALLOCATION_SAMPLES() GROUP BY site) GROUP BY name)
SELECT 'warning' AS severity, site, rate, usual
FROM (SELECT now.site AS site, now.rate AS rate, now.share AS share, COALESCE(old.rate, 0kB / 1s) AS usual, COALESCE(old.share, 0) AS before
      FROM sites AS now LEFT JOIN BASELINE(sites) AS old USING (name)
      JOIN BASELINE((SELECT COUNT(*) AS samples FROM ALLOCATION_SAMPLES())) ON TRUE WHERE samples >= 20)
WHERE site IS NOT NULL AND rate >= GREATEST(10MB / 1s, 2 * usual) AND share >= 0.2 AND share * (1 - before) >= 3 * before * (1 - share)
ORDER BY rate DESC LIMIT 3;

RULE more-exceptions
TITLE 'More exceptions are created than in the baseline' RANK 61
DESCRIPTION 'With compare: 10 exceptions are created per second, which is five times as many as in the baseline.'
NEEDS jdk.ExceptionStatistics
EVIDENCE '{rate} exceptions are created per second. In the baseline, there are {usual}.'
RESPONSIBLE '[{next.site}][ (exception class: {next.class})]'
CHARTS 'exceptions'
NEXT 'throwing-methods | exception-count'
WITH thrown AS (SELECT SUM(exceptions) / (WINDOW_END() - MAX(ready)) AS rate FROM EXCEPTION_COUNTS() JOIN life ON TRUE WHERE time > ready)
SELECT 'warning' AS severity, thrown.rate AS rate, old.rate AS usual
FROM thrown JOIN BASELINE(thrown) AS old ON TRUE WHERE thrown.rate >= GREATEST(10, 5 * old.rate) AND old.rate IS NOT NULL;
