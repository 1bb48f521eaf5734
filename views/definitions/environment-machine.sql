VIEW container-configuration
FORM TITLE 'Container Configuration'
DESCRIPTION 'The container''s CPU and memory limits'
COLUMNS containerType 'Container Type', cpuSlicePeriod 'CPU Slice Period', cpuQuota 'CPU Quota',
        cpuShares 'CPU Shares', effectiveCpuCount 'Effective CPU Count',
        memorySoftLimit 'Memory Soft Limit', memoryLimit 'Memory Limit',
        swapMemoryLimit 'Memory and Swap Limit', hostTotalMemory 'Container Host Total Memory'
SELECT LAST(containerType) AS containerType, LAST(cpuSlicePeriod) AS cpuSlicePeriod,
       LAST(cpuQuota) AS cpuQuota, LAST(cpuShares) AS cpuShares,
       LAST(effectiveCpuCount) AS effectiveCpuCount, LAST(memorySoftLimit) AS memorySoftLimit,
       LAST(memoryLimit) AS memoryLimit, LAST(swapMemoryLimit) AS swapMemoryLimit,
       LAST(hostTotalMemory) AS hostTotalMemory
FROM jdk.ContainerConfiguration;

VIEW container-cpu-usage
FORM TITLE 'Container CPU Usage'
DESCRIPTION 'The CPU time that the container has used so far'
COLUMNS cpuTime 'CPU Time', cpuUserTime 'CPU User Time', cpuSystemTime 'CPU System Time'
SELECT LAST(cpuTime) AS cpuTime, LAST(cpuUserTime) AS cpuUserTime,
       LAST(cpuSystemTime) AS cpuSystemTime
FROM jdk.ContainerCPUUsage;

VIEW container-cpu-throttling
FORM TITLE 'Container CPU Throttling'
DESCRIPTION 'How often and how long the container was throttled for using up its CPU quota'
COLUMNS cpuElapsedSlices 'CPU Elapsed Slices', cpuThrottledSlices 'CPU Throttled Slices',
        cpuThrottledTime 'CPU Throttled Time'
SELECT LAST(cpuElapsedSlices) AS cpuElapsedSlices, LAST(cpuThrottledSlices) AS cpuThrottledSlices,
       LAST(cpuThrottledTime) AS cpuThrottledTime
FROM jdk.ContainerCPUThrottling;

VIEW container-io-usage
FORM TITLE 'Container I/O Usage'
DESCRIPTION 'The block I/O requests that the container has made so far, and the bytes transferred'
COLUMNS serviceRequests 'Block IO Request Count', dataTransferred 'Block IO Transfer'
SELECT LAST(serviceRequests) AS serviceRequests, LAST(dataTransferred) AS dataTransferred
FROM jdk.ContainerIOUsage;

VIEW container-memory-usage
FORM TITLE 'Container Memory Usage'
DESCRIPTION 'How much memory and swap the container uses'
COLUMNS memoryFailCount 'Memory Fail Count', memoryUsage 'Memory Usage',
        swapMemoryUsage
SELECT LAST(memoryFailCount) AS memoryFailCount, LAST(memoryUsage) AS memoryUsage,
       LAST(swapMemoryUsage) AS swapMemoryUsage
FROM jdk.ContainerMemoryUsage;

VIEW cpu-information
FORM TITLE 'CPU Information'
DESCRIPTION 'The type and number of the machine''s processors'
COLUMNS cpu 'Type', sockets 'Sockets', cores 'Cores', hwThreads 'Hardware Threads',
        description 'Description'
SELECT LAST(cpu) AS cpu, LAST(sockets) AS sockets, LAST(cores) AS cores,
       LAST(hwThreads) AS hwThreads, LAST(description) AS description
FROM jdk.CPUInformation;

VIEW cpu-load
FORM TITLE 'CPU Load Statistics'
DESCRIPTION 'The lowest, average and highest CPU load of the JVM and of the machine'
COLUMNS jvmUserMinimum 'JVM User (Minimum)', jvmUserAverage 'JVM User (Average)',
        jvmUserMaximum 'JVM User (Maximum)', jvmSystemMinimum 'JVM System (Minimum)',
        jvmSystemAverage 'JVM System (Average)', jvmSystemMaximum 'JVM System (Maximum)',
        machineTotalMinimum 'Machine Total (Minimum)',
        machineTotalAverage 'Machine Total (Average)', machineTotalMaximum 'Machine Total (Maximum)'
SELECT MIN(jvmUser) AS jvmUserMinimum, AVG(jvmUser) AS jvmUserAverage,
       MAX(jvmUser) AS jvmUserMaximum, MIN(jvmSystem) AS jvmSystemMinimum,
       AVG(jvmSystem) AS jvmSystemAverage, MAX(jvmSystem) AS jvmSystemMaximum,
       MIN(machineTotal) AS machineTotalMinimum, AVG(machineTotal) AS machineTotalAverage,
       MAX(machineTotal) AS machineTotalMaximum
FROM jdk.CPULoad;

VIEW cpu-tsc
FORM TITLE 'CPU Time Stamp Counter'
DESCRIPTION 'The clock that the recording''s timestamps come from, and its frequency'
COLUMNS fastTimeAutoEnabled 'Trusted Platform', fastTimeEnabled 'Fast Time',
        fastTimeFrequency, osFrequency
SELECT LAST(fastTimeAutoEnabled) AS fastTimeAutoEnabled, LAST(fastTimeEnabled) AS fastTimeEnabled,
       LAST(fastTimeFrequency) AS fastTimeFrequency, LAST(osFrequency) AS osFrequency
FROM jdk.CPUTimeStampCounter;

VIEW system-information
FORM TITLE 'System Information'
DESCRIPTION 'The machine''s memory, operating system and processors'
COLUMNS memory 'Total Physical Memory Size', osVersion 'OS Version',
        virtualization 'Virtualization', cpu 'CPU Type', cores 'Number of Cores',
        hwThreads 'Number of Hardware Threads', sockets 'Number of Sockets',
        description 'CPU Description'
SELECT LAST(totalSize) AS memory, LAST(osVersion) AS osVersion, LAST(name) AS virtualization,
       LAST(cpu) AS cpu, LAST(cores) AS cores, LAST(hwThreads) AS hwThreads,
       LAST(sockets) AS sockets, LAST(description) AS description
FROM jdk.CPUInformation | jdk.OSInformation | jdk.PhysicalMemory | jdk.VirtualizationInformation;

VIEW cpu-load-samples
TITLE 'CPU Load'
DESCRIPTION 'The CPU load of the JVM and of the machine over time'
COLUMNS time 'Time', jvmUser 'JVM User', jvmSystem 'JVM System', machineTotal 'Machine Total'
SELECT startTime AS time, jvmUser, jvmSystem, machineTotal FROM jdk.CPULoad ORDER BY time;

VIEW network-utilization
TITLE 'Network Utilization'
DESCRIPTION 'The read and write rates of each of the machine''s network interfaces'
COLUMNS interface 'Network Interface', averageRead 'Avg. Read Rate', highestRead 'Max. Read Rate',
        averageWrite 'Avg. Write Rate', highestWrite 'Max. Write Rate'
SELECT networkInterface AS interface, AVG(readRate) AS averageRead, MAX(readRate) AS highestRead,
       AVG(writeRate) AS averageWrite, MAX(writeRate) AS highestWrite
FROM jdk.NetworkUtilization GROUP BY interface ORDER BY highestWrite;

VIEW system-processes
TITLE 'System Processes'
DESCRIPTION 'The processes that were running on the machine'
COLUMNS first 'First Observed', last 'Last Observed', pid 'PID',
        commandLine 'Command Line' TRUNCATE BEGINNING
SELECT FIRST(startTime) AS first, LAST(startTime) AS last, pid, LAST(commandLine) AS commandLine
FROM jdk.SystemProcess GROUP BY pid ORDER BY commandLine;
