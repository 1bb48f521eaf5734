/** Asks for a collection after each batch. */
class CallingGc implements Gallery.Work {
    public void run() {
        Gallery.repeat("batch", 250, CallingGc::tidyUp);
    }

    static void tidyUp() {
        System.gc();
    }
}
