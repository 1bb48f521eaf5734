/** Runs a loop that has no safepoint poll, for seconds at a time or for ever, while others need one. */
class Stalling implements Gallery.Work {
    Stalling() {
        for (int i = 0; i < 20_000; i++) Gallery.sink = checksum(30);
    }

    public void run() throws InterruptedException {
        // Light work, so that the data from before a hang has samples.
        for (int step = 0; step < 250; step++) {
            for (long end = System.nanoTime() + 3_000_000; System.nanoTime() < end; ) Gallery.sink = checksum(30);
            Thread.sleep(7);
        }
        int size = Integer.getInteger("size");
        Gallery.repeat("checksummer", 1500, () -> Gallery.sink = checksum(size));
        Gallery.repeat("monitor", 200, Thread::getAllStackTraces);
    }

    static long checksum(int n) {
        long sum = 1;
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) sum = sum * 6364136223846793005L + (i ^ j);
        return sum;
    }
}
