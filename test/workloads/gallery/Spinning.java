/** One thread polls without a pause. */
class Spinning implements Gallery.Work {
    public void run() {
        Gallery.repeat("order poller", 0, Spinning::poll);
    }

    static void poll() {
        long seen = 0;
        for (int i = 0; i < 1_000_000; i++) seen = seen * 31 + Gallery.sink;
        Gallery.kept = seen;
    }
}
