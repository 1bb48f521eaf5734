/** Objects live just long enough for young collections to copy them, again and again. */
class Churning implements Gallery.Work {
    public void run() {
        Object[] recent = new Object[200_000];
        Gallery.repeat("cache", 1, () -> refill(recent));
    }

    static void refill(Object[] recent) {
        for (int i = 0; i < recent.length; i++) recent[i] = new long[4];
    }
}
