/** Runs a loop that has no safepoint poll, for seconds at a time or for ever, while others need one. */
class Stalling implements Gallery.Work {
    Stalling() {
        for (int i = 0; i < 20_000; i++) Gallery.sink = checksum(30);
    }

    public void run() throws InterruptedException {
        Thread.sleep(2500);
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
