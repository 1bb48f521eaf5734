/** Twice as many threads as processors, all of which compute. */
class Saturating implements Gallery.Work {
    public void run() {
        for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
            Gallery.repeat("pricer-" + i, 0, Saturating::reprice);
        }
    }

    static void reprice() {
        long price = Gallery.sink;
        for (int i = 0; i < 1_000_000; i++) price = price * 31 + (price >>> 7) + i;
        Gallery.sink = price;
    }
}
