VIEW allocation-by-class
TITLE 'Allocation by Class'
DESCRIPTION 'Classes by their share of the allocated bytes'
COLUMNS class 'Object Type', pressure 'Allocation Pressure'
SELECT class, SHARE(SUM(weight)) AS pressure
FROM ALLOCATION_SAMPLES() GROUP BY class ORDER BY pressure DESC LIMIT 25;

VIEW allocation-by-site
TITLE 'Allocation by Site'
DESCRIPTION 'Methods by their share of the allocated bytes'
COLUMNS method 'Method', pressure 'Allocation Pressure'
SELECT stackTrace.topVisibleFrame AS method, SHARE(SUM(weight)) AS pressure
FROM ALLOCATION_SAMPLES() GROUP BY method ORDER BY pressure DESC LIMIT 25;

VIEW allocation-by-thread
TITLE 'Allocation by Thread'
DESCRIPTION 'Threads by their share of the allocated bytes'
COLUMNS thread 'Thread', pressure 'Allocation Pressure'
SELECT thread, SHARE(SUM(weight)) AS pressure
FROM ALLOCATION_SAMPLES() GROUP BY thread ORDER BY pressure DESC LIMIT 25;

VIEW thread-allocation
TITLE 'Thread Allocation Statistics'
DESCRIPTION 'How much memory each thread has allocated since it started'
COLUMNS thread 'Thread', allocated 'Allocated', percentage 'Percentage'
SELECT thread, LAST(allocated) AS allocated, SHARE(LAST(allocated)) AS percentage
FROM jdk.ThreadAllocationStatistics GROUP BY thread ORDER BY allocated DESC;

VIEW memory-leaks-by-class
TITLE 'Memory Leak Candidates by Class'
DESCRIPTION 'Possible leaks: sampled objects that are still alive, by class, oldest first'
COLUMNS allocationTime 'Alloc. Time', class 'Object Class', age 'Object Age', heapUsage 'Heap Usage'
SELECT LAST(allocationTime) AS allocationTime, object.type AS class,
       LAST(COALESCE(objectAge, startTime - allocationTime)) AS age,
       LAST(lastKnownHeapUsage) AS heapUsage
FROM jdk.OldObjectSample GROUP BY class HAVING IN_LAST_BATCH() ORDER BY allocationTime
OTHERWISE
-- Datadog's event has the time of the allocation.
SELECT MIN(COALESCE(allocationTime, startTime)) AS allocationTime, objectClass AS class,
       WINDOW_END() - MIN(COALESCE(allocationTime, startTime)) AS age, NULL AS heapUsage
FROM profiler.LiveObject | datadog.HeapLiveObject GROUP BY class ORDER BY allocationTime;

VIEW memory-leaks-by-site
TITLE 'Memory Leak Candidates by Site'
DESCRIPTION 'Possible leaks: sampled live objects, by the application method that allocated them'
COLUMNS allocationTime 'Alloc. Time', method 'Application Method', age 'Object Age',
        heapUsage 'Heap Usage'
SELECT LAST(allocationTime) AS allocationTime, APPLICATION_FRAME(stackTrace) AS method,
       LAST(COALESCE(objectAge, startTime - allocationTime)) AS age,
       LAST(lastKnownHeapUsage) AS heapUsage
FROM jdk.OldObjectSample GROUP BY method HAVING IN_LAST_BATCH() ORDER BY allocationTime
OTHERWISE
SELECT MIN(COALESCE(allocationTime, startTime)) AS allocationTime, APPLICATION_FRAME(stackTrace) AS method,
       WINDOW_END() - MIN(COALESCE(allocationTime, startTime)) AS age, NULL AS heapUsage
FROM profiler.LiveObject | datadog.HeapLiveObject GROUP BY method ORDER BY allocationTime;

VIEW object-statistics
TITLE 'Objects Occupying More than 1%'
DESCRIPTION 'The classes whose objects take the most heap, and how much each has grown'
COLUMNS class 'Class', count 'Count', size 'Heap Space', increase 'Increase'
SELECT objectClass AS class, LAST(count) AS count, LAST(totalSize) AS size,
       DIFF(totalSize) AS increase
FROM jdk.ObjectCount | jdk.ObjectCountAfterGC
GROUP BY jvm, class HAVING IN_LAST_BATCH() ORDER BY size DESC;

VIEW finalizers
TITLE 'Finalizers'
DESCRIPTION 'Classes that override finalize(), with counts of their objects and finalizer runs'
COLUMNS class 'Class Overriding Finalize', objects 'Finalizable Objects on Heap',
        finalized 'Finalizers Run'
SELECT finalizableClass AS class, LAST(objects) AS objects, LAST(totalFinalizersRun) AS finalized
FROM jdk.FinalizerStatistics GROUP BY class HAVING IN_LAST_BATCH() ORDER BY objects DESC;
