-- A sample weighs all that its thread allocated since the sample before. So the first of a thread
-- that did not start in the window can weigh its whole past. The second half of each UNION takes
-- that sample out again, unless it is an ordinary one: light, or lighter than a later one.

VIEW allocation-by-class
TITLE 'Allocation by Class'
DESCRIPTION 'Classes by their share of the allocated bytes'
COLUMNS class 'Object Type', pressure 'Allocation Pressure'
SELECT class, SHARE(SUM(bytes)) AS pressure
FROM (SELECT objectClass AS class, SUM(weight) AS bytes
      FROM jdk.ObjectAllocationSample GROUP BY 1
      UNION ALL
      SELECT FIRST(objectClass), -FIRST(weight)
      FROM jdk.ObjectAllocationSample | jdk.ThreadStart GROUP BY eventThread, eventThread.virtual
      HAVING COUNT(*) = COUNT(weight) AND FIRST(weight) = MAX(weight) AND MAX(weight) > 1MB
         AND FIRST(IS_SELECTED())
         AND (NOT COALESCE(eventThread.virtual, FALSE) OR FIRST(endTime) < WINDOW_START() + 1s))
GROUP BY class HAVING SUM(bytes) > 0 ORDER BY pressure DESC LIMIT 25
OTHERWISE
SELECT objectClass AS class, SHARE(SUM(COALESCE(tlabSize, allocationSize))) AS pressure
FROM jdk.ObjectAllocationInNewTLAB | jdk.ObjectAllocationOutsideTLAB
GROUP BY class ORDER BY pressure DESC LIMIT 25;

VIEW allocation-by-site
TITLE 'Allocation by Site'
DESCRIPTION 'Methods by their share of the allocated bytes'
COLUMNS method 'Method', pressure 'Allocation Pressure'
SELECT method, SHARE(SUM(bytes)) AS pressure
FROM (SELECT stackTrace.topVisibleFrame AS method, SUM(weight) AS bytes
      FROM jdk.ObjectAllocationSample GROUP BY 1
      UNION ALL
      SELECT FIRST(stackTrace.topVisibleFrame), -FIRST(weight)
      FROM jdk.ObjectAllocationSample | jdk.ThreadStart GROUP BY eventThread, eventThread.virtual
      HAVING COUNT(*) = COUNT(weight) AND FIRST(weight) = MAX(weight) AND MAX(weight) > 1MB
         AND FIRST(IS_SELECTED())
         AND (NOT COALESCE(eventThread.virtual, FALSE) OR FIRST(endTime) < WINDOW_START() + 1s))
GROUP BY method HAVING SUM(bytes) > 0 ORDER BY pressure DESC LIMIT 25
OTHERWISE
SELECT stackTrace.topVisibleFrame AS method, SHARE(SUM(COALESCE(tlabSize, allocationSize))) AS pressure
FROM jdk.ObjectAllocationInNewTLAB | jdk.ObjectAllocationOutsideTLAB
GROUP BY method ORDER BY pressure DESC LIMIT 25;

VIEW allocation-by-thread
TITLE 'Allocation by Thread'
DESCRIPTION 'Threads by their share of the allocated bytes'
COLUMNS thread 'Thread', pressure 'Allocation Pressure'
SELECT thread, SHARE(SUM(bytes)) AS pressure
FROM (SELECT eventThread AS thread, SUM(weight) AS bytes
      FROM jdk.ObjectAllocationSample GROUP BY 1
      UNION ALL
      SELECT FIRST(eventThread), -FIRST(weight)
      FROM jdk.ObjectAllocationSample | jdk.ThreadStart GROUP BY eventThread, eventThread.virtual
      HAVING COUNT(*) = COUNT(weight) AND FIRST(weight) = MAX(weight) AND MAX(weight) > 1MB
         AND FIRST(IS_SELECTED())
         AND (NOT COALESCE(eventThread.virtual, FALSE) OR FIRST(endTime) < WINDOW_START() + 1s))
GROUP BY thread HAVING SUM(bytes) > 0 ORDER BY pressure DESC LIMIT 25
OTHERWISE
SELECT eventThread AS thread, SHARE(SUM(COALESCE(tlabSize, allocationSize))) AS pressure
FROM jdk.ObjectAllocationInNewTLAB | jdk.ObjectAllocationOutsideTLAB
GROUP BY thread ORDER BY pressure DESC LIMIT 25;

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
FROM jdk.OldObjectSample GROUP BY class HAVING IN_LAST_BATCH() ORDER BY allocationTime;

VIEW memory-leaks-by-site
TITLE 'Memory Leak Candidates by Site'
DESCRIPTION 'Possible leaks: sampled live objects, by the application method that allocated them'
COLUMNS allocationTime 'Alloc. Time', method 'Application Method', age 'Object Age',
        heapUsage 'Heap Usage'
SELECT LAST(allocationTime) AS allocationTime, APPLICATION_FRAME(stackTrace) AS method,
       LAST(COALESCE(objectAge, startTime - allocationTime)) AS age,
       LAST(lastKnownHeapUsage) AS heapUsage
FROM jdk.OldObjectSample GROUP BY method HAVING IN_LAST_BATCH() ORDER BY allocationTime;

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
