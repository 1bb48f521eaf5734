import java.lang.reflect.Method;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Contention, monitor inflation, waits, parks and pinned virtual threads. */
class Waiting {
    static class Ledger {}

    static class Vault {}

    static final Ledger ledger = new Ledger();
    static final Vault vault = new Vault();

    /** From JDK 24 a monitor no longer pins, but a class initializer does. */
    static class SlowStart {
        static { Everything.unchecked(() -> Thread.sleep(35)).run(); }

        static void touch() {}
    }

    static void contend(int millis) throws InterruptedException {
        for (int i = 0; i < 8; i++) book(millis);
        for (int i = 0; i < 5; i++) deposit(millis);
    }

    static void book(int millis) throws InterruptedException {
        synchronized (ledger) { Thread.sleep(millis); }
        Thread.sleep(2);
    }

    static void deposit(int millis) throws InterruptedException {
        synchronized (vault) { Thread.sleep(2 * millis); }
        Thread.sleep(2);
    }

    static void park() throws InterruptedException {
        for (int i = 0; i < 5; i++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(25));
            new CountDownLatch(1).await(30, TimeUnit.MILLISECONDS);
            Object signal = new Object();
            synchronized (signal) { signal.wait(25); }
        }
    }

    static void pin() throws Exception {
        Method ofVirtual;
        try {
            ofVirtual = Thread.class.getMethod("ofVirtual");
        } catch (NoSuchMethodException beforeJdk21) {
            return;
        }
        runVirtual(ofVirtual.invoke(null), "virtual-initializer", SlowStart::touch);
        for (int i = 0; i < 2; i++) {
            runVirtual(ofVirtual.invoke(null), "virtual-holder-" + i, Waiting::sleepWithMonitor);
        }
    }

    static void sleepWithMonitor() throws InterruptedException {
        synchronized (SlowStart.class) { Thread.sleep(25); }
    }

    static void runVirtual(Object builder, String name, Everything.Job job) throws Exception {
        Class<?> type = Class.forName("java.lang.Thread$Builder");
        type.getMethod("name", String.class).invoke(builder, name);
        Method start = type.getMethod("start", Runnable.class);
        ((Thread) start.invoke(builder, Everything.unchecked(job))).join();
    }
}
