VIEW active-recordings
TITLE 'Active Recordings'
DESCRIPTION 'The recordings that were running, and their age and size limits'
COLUMNS start 'Start', duration 'Duration', name 'Name', destination 'Destination' HEIGHT 5,
        maxAge 'Max Age', maxSize 'Max Size'
SELECT LAST(recordingStart) AS start, LAST(recordingDuration) AS duration, LAST(name) AS name,
       LAST(destination) AS destination, LAST(maxAge) AS maxAge, LAST(maxSize) AS maxSize
FROM jdk.ActiveRecording GROUP BY id ORDER BY maxSize, maxAge, destination, name;

VIEW active-settings
TITLE 'Active Settings'
DESCRIPTION 'The latest settings of each event type'
COLUMNS type 'Event Type', enabled 'Enabled' MISSING '', threshold 'Threshold' MISSING '',
        stackTrace 'Stack Trace' MISSING '', period 'Period' MISSING '', cutoff 'Cutoff' MISSING '',
        throttle 'Throttle' MISSING ''
SELECT id AS type,
       LAST(value) FILTER (WHERE name = 'enabled') AS enabled,
       LAST(value) FILTER (WHERE name = 'threshold') AS threshold,
       LAST(value) FILTER (WHERE name = 'stackTrace') AS stackTrace,
       LAST(value) FILTER (WHERE name = 'period') AS period,
       LAST(value) FILTER (WHERE name = 'cutoff') AS cutoff,
       LAST(value) FILTER (WHERE name = 'throttle') AS throttle
FROM jdk.ActiveSetting GROUP BY type, id.name;

VIEW events-by-count
TITLE 'Event Types by Count'
DESCRIPTION 'The number of events of each type, most frequent first'
COLUMNS type 'Event Type', count 'Count'
SELECT eventType.label AS type, COUNT(*) AS count FROM * GROUP BY type ORDER BY count DESC;

VIEW events-by-name
TITLE 'Event Types by Name'
DESCRIPTION 'The number of events of each type, sorted by name'
COLUMNS type 'Event Type', count 'Count'
SELECT eventType.label AS type, COUNT(*) AS count FROM * GROUP BY type;

VIEW recording
FORM TITLE 'Recording Information'
DESCRIPTION 'The number of events, the period that they cover, and why the recording ended'
COLUMNS events 'Event Count', first 'First Recorded Event', last 'Last Recorded Event',
        length 'Length of Recorded Events', reason 'Dump Reason'
SELECT COUNT(*) AS events, FIRST(startTime) AS first, LAST(startTime) AS last,
       LAST(startTime) - FIRST(startTime) AS length,
       LAST(reason) FILTER (WHERE eventType = 'jdk.Shutdown') AS reason
FROM *;

VIEW environment-variables
TITLE 'Environment Variables'
DESCRIPTION 'The environment variables with which the JVM started'
COLUMNS key 'Key', value 'Value' HEIGHT 20
SELECT key, LAST(value) AS value FROM jdk.InitialEnvironmentVariable GROUP BY key;

VIEW system-properties
TITLE 'System Properties at Startup'
DESCRIPTION 'The system properties with which the JVM started'
COLUMNS key 'Key', value 'Value' HEIGHT 25
SELECT key, LAST(value) AS value FROM jdk.InitialSystemProperty GROUP BY key;

VIEW jvm-flags
TITLE 'Command Line Flags'
DESCRIPTION 'The value of each -XX flag'
COLUMNS name 'Name', value 'Value'
SELECT name, LAST(COALESCE(value, newValue)) AS value
FROM jdk.BooleanFlag | jdk.IntFlag | jdk.UnsignedIntFlag | jdk.LongFlag | jdk.UnsignedLongFlag
   | jdk.DoubleFlag | jdk.StringFlag
   | jdk.BooleanFlagChanged | jdk.IntFlagChanged | jdk.UnsignedIntFlagChanged | jdk.LongFlagChanged
   | jdk.UnsignedLongFlagChanged | jdk.DoubleFlagChanged | jdk.StringFlagChanged
GROUP BY name;

VIEW native-libraries
TITLE 'Native Libraries'
DESCRIPTION 'The shared libraries that are loaded in the JVM''s process'
COLUMNS name 'Name' HEIGHT 2, baseAddress 'Base Address', topAddress 'Top Address'
SELECT name, LAST(baseAddress) AS baseAddress, LAST(topAddress) AS topAddress
FROM jdk.NativeLibrary GROUP BY name;

VIEW native-library-failures
TITLE 'Native Library Load/Unload Failures'
DESCRIPTION 'Shared libraries that could not be loaded or unloaded'
COLUMNS operation 'Operation', library 'Library' TRUNCATE BEGINNING, error 'Error Message' HEIGHT 10
SELECT eventType.label AS operation, name AS library, errorMessage AS error
FROM jdk.NativeLibraryLoad | jdk.NativeLibraryUnload WHERE NOT success ORDER BY operation;
