import java.lang.ref.*;
import java.util.*;

/** Allocation, collections, references, finalizers and leaks. */
class Memory {
    static final List<Object> hoard = new ArrayList<>();

    static class Mortal {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { Everything.sink = "finalized"; }
    }

    static class Session {
        final long[] history = new long[200];
    }

    static void churn() throws InterruptedException {
        for (int round = 0; round < 40; round++) {
            buffers();
            lists();
            // Too large for a TLAB, and in G1 large enough to start a concurrent cycle.
            if (round % 8 == 3) Everything.sink = new long[400_000];
            if (round == 20) System.gc();
            Thread.sleep(40);
        }
    }

    static void buffers() {
        for (int i = 0; i < 400; i++) Everything.sink = new byte[4096];
    }

    static void lists() {
        for (int i = 0; i < 100; i++) Everything.sink = new ArrayList<String>(2000);
    }

    static void leak() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        for (int round = 0; round < 20; round++) {
            keepSessions();
            hoard.add(new int[40_000]);
            hoard.add(new Mortal());
            hoard.add(new SoftReference<>(new Mortal()));
            hoard.add(new WeakReference<>(new Mortal()));
            hoard.add(new PhantomReference<>(new Object(), queue));
            Thread.sleep(60);
        }
    }

    static void keepSessions() {
        for (int i = 0; i < 100; i++) hoard.add(new Session());
    }
}
