VIEW compiler-configuration
FORM TITLE 'Compiler Configuration'
DESCRIPTION 'The number of JIT compiler threads, and whether tiered compilation is on'
COLUMNS threadCount 'Thread Count', dynamicThreads 'Uses Dynamic Number of Compiler Threads',
        tieredCompilation 'Tiered Compilation'
SELECT LAST(threadCount) AS threadCount,
       COALESCE(LAST(dynamicCompilerThreadCount),
                LAST(value) FILTER (WHERE name = 'UseDynamicNumberOfCompilerThreads')) AS dynamicThreads,
       LAST(tieredCompilation) AS tieredCompilation
FROM jdk.CompilerConfiguration | jdk.BooleanFlag;

-- JDK 8 misspells the last two fields.
VIEW compiler-statistics
FORM TITLE 'Compiler Statistics'
DESCRIPTION 'How much the JIT compilers have compiled since the JVM started, and how long it took'
COLUMNS compileCount 'Compiled Methods', peakTimeSpent 'Peak Time', totalTimeSpent,
        bailoutCount 'Bailouts', osrCompileCount 'OSR Compilations',
        standardCompileCount 'Standard Compilations', osrBytesCompiled 'OSR Bytes Compiled',
        standardBytesCompiled 'Standard Bytes Compiled', size 'Compilation Resulting Size',
        codeSize 'Compilation Resulting Code Size'
SELECT LAST(compileCount) AS compileCount, LAST(peakTimeSpent) AS peakTimeSpent,
       LAST(totalTimeSpent) AS totalTimeSpent, LAST(bailoutCount) AS bailoutCount,
       LAST(osrCompileCount) AS osrCompileCount, LAST(standardCompileCount) AS standardCompileCount,
       LAST(osrBytesCompiled) AS osrBytesCompiled,
       LAST(standardBytesCompiled) AS standardBytesCompiled,
       LAST(COALESCE(nmethodsSize, nmetodsSize)) AS size,
       LAST(COALESCE(nmethodCodeSize, nmetodCodeSize)) AS codeSize
FROM jdk.CompilerStatistics;

VIEW compiler-phases
TITLE 'Concurrent Compiler Phases'
DESCRIPTION 'The time that the JIT compilers spent in each phase of compilation'
COLUMNS level 'Level', phase 'Phase', average 'Average', p95 'P95', longest 'Longest',
        count 'Count', total 'Total'
SELECT LAST(phaseLevel) AS level, phase, AVG(duration) AS average, P95(duration) AS p95,
       MAX(duration) AS longest, COUNT(*) AS count, SUM(duration) AS total
FROM jdk.CompilerPhase GROUP BY phase ORDER BY level, total DESC;

VIEW longest-compilations
TITLE 'Longest Compilations'
DESCRIPTION 'The methods that took longest to compile'
COLUMNS start 'Start Time', duration 'Duration', method, level 'Compilation Level',
        succeeded 'Succeeded'
SELECT startTime AS start, duration, method, compileLevel AS level, succeded AS succeeded
FROM jdk.Compilation ORDER BY duration DESC LIMIT 25;

VIEW deoptimizations-by-reason
TITLE 'Deoptimization by Reason'
DESCRIPTION 'How often the JVM discarded compiled code, by reason'
COLUMNS reason 'Reason', count 'Count' FLEXIBLE
SELECT reason, COUNT(*) AS count FROM jdk.Deoptimization GROUP BY reason ORDER BY count DESC;

VIEW deoptimizations-by-site
TITLE 'Deoptimization by Site'
DESCRIPTION 'How often the JVM discarded compiled code, by method and line'
COLUMNS method 'Method', lineNumber 'Line Number', bci 'Bytecode Index', count 'Count' FLEXIBLE
SELECT method, lineNumber, bci, COUNT(*) AS count
FROM jdk.Deoptimization GROUP BY method, lineNumber, bci ORDER BY count DESC;
