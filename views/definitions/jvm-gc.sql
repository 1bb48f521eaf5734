VIEW gc
TITLE 'Garbage Collections'
DESCRIPTION 'Each garbage collection, with the heap usage before and after it'
COLUMNS start 'Start', gcId 'GC ID', type 'Type', heapBefore 'Heap Before GC',
        heapAfter 'Heap After GC', longestPause 'Longest Pause'
SELECT FIRST(startTime) FILTER (WHERE name IS NOT NULL) AS start, gcId,
       COALESCE(LAST(eventType.label) FILTER (WHERE name IS NULL AND heapUsed IS NULL),
                LAST(name)) AS type,
       LAST(heapUsed) FILTER (WHERE when = 'Before GC') AS heapBefore,
       LAST(heapUsed) FILTER (WHERE when = 'After GC') AS heapAfter,
       LAST(longestPause) AS longestPause
FROM jdk.GarbageCollection | jdk.GCHeapSummary
   | jdk.YoungGarbageCollection | jdk.OldGarbageCollection
GROUP BY jvm, gcId ORDER BY start;

VIEW blocked-by-system-gc
TITLE 'Blocked by System.gc()'
DESCRIPTION 'The longest calls to System.gc(), and the code that made them'
COLUMNS start 'Start Time', duration 'Duration', stackTrace 'Stack Trace' HEIGHT 10
SELECT startTime AS start, duration, stackTrace
FROM jdk.SystemGC WHERE NOT invokedConcurrent ORDER BY duration DESC LIMIT 25
OTHERWISE
SELECT startTime AS start, duration, NULL AS stackTrace
FROM jdk.GarbageCollection WHERE cause = 'System.gc()' ORDER BY duration DESC LIMIT 25;

VIEW gc-allocation-trigger
TITLE 'GC Allocation Trigger'
DESCRIPTION 'The application methods whose allocations triggered a garbage collection'
COLUMNS method 'Trigger Method (Non-JDK)', count 'Count', total 'Total Requested'
SELECT APPLICATION_FRAME(stackTrace) AS method, COUNT(*) AS count, SUM(size) AS total
FROM jdk.AllocationRequiringGC GROUP BY method ORDER BY total DESC;

VIEW gc-concurrent-phases
TITLE 'Concurrent GC Phases'
DESCRIPTION 'The time spent in each GC phase that runs concurrently with the application'
COLUMNS name 'Name', average 'Average', p95 'P95', longest 'Longest', count 'Count', total 'Total'
SELECT name, AVG(duration) AS average, P95(duration) AS p95, MAX(duration) AS longest,
       COUNT(*) AS count, SUM(duration) AS total
FROM jdk.GCPhaseConcurrent | jdk.GCPhaseConcurrentLevel1 GROUP BY name ORDER BY total DESC;

VIEW gc-parallel-phases
TITLE 'Parallel GC Phases'
DESCRIPTION 'The time that GC worker threads spent in each parallel phase of a pause'
COLUMNS name 'Name', average 'Average', p95 'P95', longest 'Longest', count 'Count', total 'Total'
SELECT name, AVG(duration) AS average, P95(duration) AS p95, MAX(duration) AS longest,
       COUNT(*) AS count, SUM(duration) AS total
FROM jdk.GCPhaseParallel GROUP BY name ORDER BY total DESC;

VIEW gc-pause-phases
TITLE 'GC Pause Phases'
DESCRIPTION 'The time spent in each phase of the GC pauses'
COLUMNS type 'Type', name 'Name', average 'Average', p95 'P95', longest 'Longest', count 'Count',
        total 'Total'
SELECT LAST(eventType.label) AS type, name, AVG(duration) AS average, P95(duration) AS p95,
       MAX(duration) AS longest, COUNT(*) AS count, SUM(duration) AS total
FROM jdk.GCPhasePause | jdk.GCPhasePauseLevel1 | jdk.GCPhasePauseLevel2 | jdk.GCPhasePauseLevel3
   | jdk.GCPhasePauseLevel4
GROUP BY name ORDER BY type, total DESC;

VIEW gc-references
TITLE 'GC References'
DESCRIPTION 'How many soft, weak, phantom and final references each collection processed'
COLUMNS time 'Time', gcId 'GC ID', soft 'Soft Ref.', weak 'Weak Ref.', phantom 'Phantom Ref.',
        final 'Final Ref.', total 'Total Count'
SELECT LAST(startTime) AS time, gcId,
       SUM(count) FILTER (WHERE type LIKE 'Soft%') AS soft,
       SUM(count) FILTER (WHERE type LIKE 'Weak%') AS weak,
       SUM(count) FILTER (WHERE type LIKE 'Phantom%') AS phantom,
       SUM(count) FILTER (WHERE type LIKE 'Final%') AS final, SUM(count) AS total
FROM jdk.GCReferenceStatistics GROUP BY jvm, gcId;

VIEW gc-pauses
FORM TITLE 'GC Pauses'
DESCRIPTION 'How often and how long garbage collection paused the application'
COLUMNS total 'Total Pause Time', count 'Number of Pauses', shortest 'Minimum Pause Time',
        median 'Median Pause Time', average 'Average Pause Time', p90 'P90 Pause Time',
        p95 'P95 Pause Time', p99 'P99 Pause Time', p999 'P99.9% Pause Time',
        longest 'Maximum Pause Time'
SELECT SUM(duration) AS total, COUNT(*) AS count, MIN(duration) AS shortest,
       MEDIAN(duration) AS median, AVG(duration) AS average, P90(duration) AS p90,
       P95(duration) AS p95, P99(duration) AS p99, P999(duration) AS p999, MAX(duration) AS longest
FROM jdk.GCPhasePause;

VIEW gc-cpu-time
FORM TITLE 'GC CPU Time'
DESCRIPTION 'The CPU time that garbage collection used'
COLUMNS user 'GC User Time', system 'GC System Time', wallClock 'GC Wall Clock Time',
        span 'Total Time', count 'GC Count'
SELECT SUM(userTime) AS user, SUM(systemTime) AS system, SUM(realTime) AS wallClock,
       DIFF(startTime) AS span, COUNT(*) AS count
FROM jdk.GCCPUTime;

VIEW gc-configuration
FORM TITLE 'GC Configuration'
DESCRIPTION 'The garbage collectors in use, and their settings'
COLUMNS youngCollector 'Young GC', oldCollector 'Old GC', parallelGCThreads 'Parallel GC Threads',
        concurrentGCThreads 'Concurrent GC Threads', usesDynamicGCThreads 'Dynamic GC Threads',
        isExplicitGCConcurrent 'Concurrent Explicit GC', isExplicitGCDisabled 'Disable Explicit GC',
        pauseTarget 'Pause Target', gcTimeRatio 'GC Time Ratio'
SELECT LAST(youngCollector) AS youngCollector, LAST(oldCollector) AS oldCollector,
       LAST(parallelGCThreads) AS parallelGCThreads,
       LAST(concurrentGCThreads) AS concurrentGCThreads,
       LAST(usesDynamicGCThreads) AS usesDynamicGCThreads,
       LAST(isExplicitGCConcurrent) AS isExplicitGCConcurrent,
       LAST(isExplicitGCDisabled) AS isExplicitGCDisabled, LAST(pauseTarget) AS pauseTarget,
       LAST(gcTimeRatio) AS gcTimeRatio
FROM jdk.GCConfiguration;

VIEW heap-configuration
FORM TITLE 'Heap Configuration'
DESCRIPTION 'The heap''s size limits, and whether it uses compressed object pointers'
COLUMNS initialSize 'Initial Heap Size', minSize 'Minimum Heap Size', maxSize 'Maximum Heap Size',
        usesCompressedOops 'If Compressed Oops Are Used', compressedOopsMode 'Compressed Oops Mode'
SELECT LAST(initialSize) AS initialSize, LAST(minSize) AS minSize, LAST(maxSize) AS maxSize,
       LAST(usesCompressedOops) AS usesCompressedOops,
       LAST(compressedOopsMode) AS compressedOopsMode
FROM jdk.GCHeapConfiguration;

VIEW tlabs
FORM TITLE 'Thread Local Allocation Buffers'
DESCRIPTION 'Allocations inside and outside thread-local allocation buffers (TLABs)'
COLUMNS insideCount 'Inside TLAB Count', insideMinimum 'Inside TLAB Minimum Size',
        insideAverage 'Inside TLAB Average Size', insideMaximum 'Inside TLAB Maximum Size',
        insideTotal 'Inside TLAB Total Allocation', outsideCount 'Outside TLAB Count',
        outsideMinimum 'OutSide TLAB Minimum Size', outsideAverage 'Outside TLAB Average Size',
        outsideMaximum 'Outside TLAB Maximum Size', outsideTotal 'Outside TLAB Total Allocation'
SELECT COUNT(tlabSize) AS insideCount, MIN(tlabSize) AS insideMinimum,
       AVG(tlabSize) AS insideAverage, MAX(tlabSize) AS insideMaximum, SUM(tlabSize) AS insideTotal,
       COUNT(*) FILTER (WHERE tlabSize IS NULL) AS outsideCount,
       MIN(allocationSize) FILTER (WHERE tlabSize IS NULL) AS outsideMinimum,
       AVG(allocationSize) FILTER (WHERE tlabSize IS NULL) AS outsideAverage,
       MAX(allocationSize) FILTER (WHERE tlabSize IS NULL) AS outsideMaximum,
       SUM(allocationSize) FILTER (WHERE tlabSize IS NULL) AS outsideTotal
FROM jdk.ObjectAllocationInNewTLAB | jdk.ObjectAllocationOutsideTLAB;
