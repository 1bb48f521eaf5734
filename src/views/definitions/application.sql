VIEW allocation-by-class
TITLE 'Allocation by Class'
DESCRIPTION 'Classes by their share of the bytes allocated'
COLUMN class 'Object Type'
COLUMN pressure 'Allocation Pressure'
SELECT objectClass AS class, SHARE(SUM(weight)) AS pressure
FROM jdk.ObjectAllocationSample
GROUP BY class
ORDER BY pressure DESC
LIMIT 25;

VIEW allocation-by-site
TITLE 'Allocation by Site'
DESCRIPTION 'Methods by their share of the bytes allocated'
COLUMN method 'Method'
COLUMN pressure 'Allocation Pressure'
SELECT stackTrace.topFrame AS method, SHARE(SUM(weight)) AS pressure
FROM jdk.ObjectAllocationSample
GROUP BY method
ORDER BY pressure DESC
LIMIT 25;

VIEW contention-by-site
TITLE 'Contention by Site'
DESCRIPTION 'Where threads waited to enter a synchronized block, longest wait first'
COLUMN site 'StackTrace'
COLUMN count 'Count'
COLUMN average 'Avg.'
COLUMN longest 'Max.'
SELECT stackTrace AS site, COUNT(*) AS count, AVG(duration) AS average, MAX(duration) AS longest
FROM jdk.JavaMonitorEnter
GROUP BY site
ORDER BY longest DESC;

VIEW hot-methods
TITLE 'Java Methods that Execute the Most'
DESCRIPTION 'Methods by how often they were on top of a running thread''s stack'
COLUMN method 'Method'
COLUMN samples 'Samples'
COLUMN percent 'Percent'
SELECT stackTrace.topFrame AS method, COUNT(*) AS samples, SHARE(COUNT(*)) AS percent
FROM jdk.ExecutionSample
GROUP BY method
ORDER BY samples DESC
LIMIT 25;
