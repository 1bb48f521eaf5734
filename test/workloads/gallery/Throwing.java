/** Finds out whether text is a number by failing to parse it, 15,000 times a second. */
class Throwing implements Gallery.Work {
    public void run() {
        long begin = System.nanoTime();
        Gallery.start("importer", () -> {
            for (long done = 0; ; done++) {
                while (done > (System.nanoTime() - begin) / 1e9 * 15_000) Thread.sleep(5);
                isNumber("n/a");
            }
        });
    }

    static boolean isNumber(String text) {
        try {
            return Integer.parseInt(text) >= 0;
        } catch (NumberFormatException expected) {
            return false;
        }
    }
}
