import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/**
 * Provokes as many kinds of event as it can in about 2.5 seconds. Runs on JDK 8 and later.
 * Usage: java -javaagent:agent.jar Everything FOLDER ROTATIONS. Exits 1 if any part fails.
 */
public class Everything {
    interface Job { void run() throws Exception; }

    static final long RUN_MILLIS = 2200;
    /** Keeps the compilers from removing work whose result is not used. */
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        Path folder = Paths.get(args[0]);
        int rotations = Integer.parseInt(args[1]);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        List<Thread> threads = Arrays.asList(
            start("calculator", Computing::run),
            start("allocator", Memory::churn),
            start("hoarder", Memory::leak),
            start("teller-1", () -> Waiting.contend(11)),
            start("teller-2", () -> Waiting.contend(17)),
            start("teller-3", () -> Waiting.contend(23)),
            start("parker", Waiting::park),
            start("pinner", Waiting::pin),
            start("echo-client", InputOutput::sockets),
            start("journal", () -> InputOutput.files(folder)),
            start("thrower", Failing::run),
            start("loader", () -> Loading.run(folder)));
        for (int i = 0; i <= rotations; i++) {
            if (i > 0) rotate();
            start("errand-" + i, () -> Thread.sleep(30)).join();
            Thread.sleep(RUN_MILLIS / (rotations + 1));
        }
        for (Thread thread : threads) thread.join();
        // Only objects that have survived a collection are reported as leaks.
        System.gc();
        callDeprecated();
    }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(unchecked(job), name);
        thread.start();
        return thread;
    }

    static Runnable unchecked(Job job) {
        return () -> {
            try { job.run(); } catch (Exception e) { throw new CompletionException(e); }
        };
    }

    /** Taking a snapshot ends the current chunk. Not every javac 8 can see jdk.jfr. */
    static void rotate() throws Exception {
        Class<?> type = Class.forName("jdk.jfr.FlightRecorder");
        Object recorder = type.getMethod("getFlightRecorder").invoke(null);
        ((AutoCloseable) type.getMethod("takeSnapshot").invoke(recorder)).close();
    }

    @SuppressWarnings("removal")
    static void callDeprecated() {
        System.runFinalization();
        sink = System.getSecurityManager();
        sink = java.security.AccessController.getContext();
    }
}
