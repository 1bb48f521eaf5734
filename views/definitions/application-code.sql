VIEW hot-methods
TITLE 'Java Methods that Execute the Most'
DESCRIPTION 'Methods by how often they were on top of the stack in CPU samples'
COLUMNS method 'Method', samples 'Samples', percent 'Percent'
SELECT TOP_FRAME(stackTrace) AS method, SUM(weight) AS samples, SHARE(SUM(weight)) AS percent
FROM EXECUTION_SAMPLES()
GROUP BY method ORDER BY samples DESC LIMIT 25
NOTE 'These are wall-clock samples, so they count waiting threads as well as running threads. hot-lines and hot-application-methods count only the running ones.'
IF SELECT COUNT(*) FROM EXECUTION_SAMPLES() WHERE NOT running;

VIEW cpu-time-hot-methods
TITLE 'Java Methods that Execute the Most from CPU Time Sampler'
DESCRIPTION 'Methods by their share of the CPU time samples (JDK 25 and later)'
COLUMNS method 'Method', samples 'Samples', percent 'Percent'
SELECT TOP_FRAME(stackTrace) AS method, COUNT(*) AS samples, SHARE(COUNT(*)) AS percent
FROM jdk.CPUTimeSample
GROUP BY method ORDER BY samples DESC LIMIT 25;

VIEW cpu-time-statistics
FORM TITLE 'CPU Time Sample Statistics'
DESCRIPTION 'How many CPU time samples succeeded, failed or were lost'
COLUMNS successful 'Successful Samples', failed 'Failed Samples', biased 'Biased Samples',
        total 'Total Samples', lost 'Lost Samples'
SELECT COUNT(*) FILTER (WHERE NOT failed) AS successful, COUNT(*) FILTER (WHERE failed) AS failed,
       COUNT(*) FILTER (WHERE biased) AS biased, COUNT(failed) AS total, SUM(lostSamples) AS lost
FROM jdk.CPUTimeSample | jdk.CPUTimeSamplesLost;

VIEW native-methods
TITLE 'Waiting or Executing Native Methods'
DESCRIPTION 'Native methods by how often a thread was sampled in them, running or waiting'
COLUMNS method 'Method', samples 'Samples'
SELECT TOP_FRAME(stackTrace) AS method, COUNT(*) AS samples
FROM jdk.NativeMethodSample GROUP BY method ORDER BY samples DESC;

VIEW method-timing
TITLE 'Method Timing'
DESCRIPTION 'Call counts and durations of the methods that the recording was set to time'
COLUMNS method 'Timed Method', invocations 'Invocations', minimum 'Minimum Time' DECIMALS 6,
        average 'Average Time' DECIMALS 6, maximum 'Maximum Time' DECIMALS 6
SELECT method, LAST(invocations) AS invocations, LAST(minimum) AS minimum,
       LAST(average) AS average, LAST(maximum) AS maximum
FROM jdk.MethodTiming GROUP BY method HAVING IN_LAST_BATCH() ORDER BY average DESC;

VIEW method-calls
TITLE 'Method Calls'
DESCRIPTION 'The callers of the methods that the recording was set to trace'
COLUMNS method 'Traced Method', caller 'Caller', invocations 'Invocations'
SELECT method, TOP_FRAME(stackTrace) AS caller, COUNT(*) AS invocations
FROM jdk.MethodTrace GROUP BY method, caller ORDER BY invocations DESC;

VIEW deprecated-methods-for-removal
TITLE 'Deprecated Methods for Removal'
DESCRIPTION 'JDK methods that are marked for removal, and the classes that call them'
COLUMNS method 'Deprecated Method' TRUNCATE BEGINNING,
        callers 'Called from Class' HEIGHT 10000 TRUNCATE BEGINNING
SELECT method, LIST(DISTINCT stackTrace.topFrame.method.type) AS callers
FROM jdk.DeprecatedInvocation WHERE forRemoval GROUP BY method;

-- JDK 8 and 11 call hidden classes anonymous.
VIEW class-loaders
TITLE 'Class Loaders'
DESCRIPTION 'Each class loader, and how many classes it has loaded'
COLUMNS loader 'Class Loader' MISSING 'null-bootstrap', hidden 'Hidden Classes', classes 'Classes'
SELECT classLoader AS loader, LAST(COALESCE(hiddenClassCount, anonymousClassCount)) AS hidden,
       LAST(classCount) AS classes
FROM jdk.ClassLoaderStatistics GROUP BY loader ORDER BY classes DESC;

VIEW longest-class-loading
TITLE 'Longest Class Loading'
DESCRIPTION 'The classes that took longest to load'
COLUMNS time 'Time', class 'Loaded Class', duration 'Load Time'
SELECT startTime AS time, loadedClass AS class, duration
FROM jdk.ClassLoad ORDER BY duration DESC LIMIT 25;

VIEW modules
TITLE 'Modules'
DESCRIPTION 'The modules that are loaded'
COLUMNS name 'Name'
SELECT source.name AS name FROM jdk.ModuleRequire GROUP BY name;
