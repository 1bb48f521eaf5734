VIEW native-memory-committed
TITLE 'Native Memory Committed'
DESCRIPTION 'The memory that the JVM has committed, by category (needs -XX:NativeMemoryTracking)'
COLUMNS type 'Memory Type', first 'First Observed', average 'Average', last 'Last Observed',
        maximum 'Maximum'
SELECT type, FIRST(committed) AS first, AVG(committed) AS average, LAST(committed) AS last,
       MAX(committed) AS maximum
FROM jdk.NativeMemoryUsage GROUP BY type ORDER BY maximum DESC;

VIEW native-memory-reserved
TITLE 'Native Memory Reserved'
DESCRIPTION 'The address space that the JVM has reserved, by category (needs -XX:NativeMemoryTracking)'
COLUMNS type 'Memory Type', first 'First Observed', average 'Average', last 'Last Observed',
        maximum 'Maximum'
SELECT type, FIRST(reserved) AS first, AVG(reserved) AS average, LAST(reserved) AS last,
       MAX(reserved) AS maximum
FROM jdk.NativeMemoryUsage GROUP BY type ORDER BY maximum DESC;

VIEW jvm-information
FORM TITLE 'JVM Information'
DESCRIPTION 'The JVM''s version, start time and arguments'
COLUMNS pid 'PID', jvmStartTime 'VM Start', jvmName 'Name', jvmVersion 'Version',
        jvmArguments 'VM Arguments', javaArguments 'Program Arguments'
SELECT LAST(pid) AS pid, LAST(jvmStartTime) AS jvmStartTime, LAST(jvmName) AS jvmName,
       LAST(jvmVersion) AS jvmVersion, LAST(jvmArguments) AS jvmArguments,
       LAST(javaArguments) AS javaArguments
FROM jdk.JVMInformation;

VIEW jdk-agents
TITLE 'JDK Agents'
DESCRIPTION 'The Java and native agents that are loaded'
COLUMNS time 'Time', initialization 'Initialization', name 'Name' HEIGHT 10,
        options 'Options' HEIGHT 10
SELECT LAST(initializationTime) AS time, LAST(initializationDuration) AS initialization,
       name, options
FROM jdk.JavaAgent | jdk.NativeAgent GROUP BY name, options ORDER BY time
OTHERWISE
SELECT LAST(jvmStartTime) AS time, NULL AS initialization, 'JVM arguments' AS name,
       LAST(jvmArguments) AS options
FROM jdk.JVMInformation
WHERE jvmArguments LIKE '%-javaagent:%' OR jvmArguments LIKE '%-agentlib:%'
   OR jvmArguments LIKE '%-agentpath:%'
NOTE 'The recording has no events for agents, so this shows the JVM arguments, which load at least one agent.';

VIEW class-modifications
TITLE 'Class Modifications'
DESCRIPTION 'Redefinitions and retransformations of classes, longest first'
COLUMNS duration 'Time', requester 'Requested By', operation 'Operation', classes 'Classes'
SELECT duration, APPLICATION_FRAME(stackTrace) AS requester, eventType.label AS operation,
       classCount AS classes
FROM jdk.RedefineClasses | jdk.RetransformClasses ORDER BY duration DESC
OTHERWISE
SELECT duration, NULL AS requester, operation, NULL AS classes
FROM jdk.ExecuteVMOperation WHERE operation = 'RedefineClasses' ORDER BY duration DESC;

VIEW safepoints
TITLE 'Safepoints'
DESCRIPTION 'Each safepoint, and how long it paused the Java threads'
COLUMNS start 'Start Time', duration 'Duration' LEFT, synchronization 'State Syncronization',
        jniCriticalThreads 'JNI Critical Threads', threads 'Total Threads'
SELECT b.startTime AS start, e.startTime - b.startTime AS duration, s.duration AS synchronization,
       b.jniCriticalThreadCount AS jniCriticalThreads, b.totalThreadCount AS threads
FROM jdk.SafepointBegin AS b
LEFT JOIN jdk.SafepointEnd AS e ON b.safepointId = e.safepointId AND b.jvm = e.jvm
LEFT JOIN jdk.SafepointStateSynchronization AS s ON b.safepointId = s.safepointId AND b.jvm = s.jvm
ORDER BY start;

VIEW vm-operations
TITLE 'VM Operations'
DESCRIPTION 'The time spent in each kind of VM operation, most of which run at a safepoint'
COLUMNS operation 'VM Operation', average 'Average Duration', longest 'Longest Duration',
        count 'Count', total 'Total Duration'
SELECT operation, AVG(duration) AS average, MAX(duration) AS longest, COUNT(*) AS count,
       SUM(duration) AS total
FROM jdk.ExecuteVMOperation GROUP BY operation ORDER BY total DESC;
