/** Makes a new buffer for each use. */
class Allocating implements Gallery.Work {
    public void run() {
        long begin = System.nanoTime();
        long perSecond = 5000L * Math.min(8, Runtime.getRuntime().availableProcessors());
        Gallery.start("encoder", () -> {
            for (long made = 0; ; made++) {
                while (made > (System.nanoTime() - begin) / 1e9 * perSecond) Thread.sleep(1);
                encode();
            }
        });
    }

    static void encode() {
        Gallery.kept = new byte[100_000];
    }
}
