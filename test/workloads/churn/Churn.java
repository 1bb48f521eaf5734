import java.io.*;
import java.lang.instrument.*;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.*;

/**
 * Its own Java agent. Threads begin and end, and classes are unloaded and redefined while threads
 * wait in them. It answers a line with what it has done so far, and exits at the line "exit".
 */
public class Churn {
    static final AtomicLong threads = new AtomicLong(), redefinitions = new AtomicLong();
    static Instrumentation instrumentation;
    static byte[] code;

    public static class Guest implements Runnable {
        static final Object MONITOR = new Object();
        static final Lock LOCK = new ReentrantLock();
        static volatile String mark;

        static { LockSupport.parkNanos(5_000_000); }

        @Override
        public void run() {
            synchronized (MONITOR) { nap(); }
            LOCK.lock();
            try { nap(); } finally { LOCK.unlock(); }
        }

        static void nap() {
            mark = "version-0";
            LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(20_000_000));
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define() { return defineClass("Churn$Guest", code, 0, code.length); }
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static Thread start(Runnable work, boolean virtual) throws Exception {
        threads.incrementAndGet();
        if (virtual) return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
        Thread thread = new Thread(work, "guest-" + threads);
        thread.start();
        return thread;
    }

    static void visit(long round, boolean hasVirtualThreads) throws Exception {
        Class<?> guest = new Loader().define();
        Thread[] visitors = new Thread[6];
        for (int i = 0; i < visitors.length; i++) {
            visitors[i] = start(() -> {
                try {
                    ((Runnable) guest.getConstructor().newInstance()).run();
                } catch (ReflectiveOperationException e) {
                    throw new IllegalStateException(e);
                }
            }, hasVirtualThreads && i % 2 == 1);
        }
        Thread.sleep(15);
        String changed = new String(code, "ISO-8859-1").replace("version-0", "version-" + (1 + round % 9));
        instrumentation.redefineClasses(new ClassDefinition(guest, changed.getBytes("ISO-8859-1")));
        redefinitions.incrementAndGet();
        for (Thread visitor : visitors) visitor.join();
    }

    public static void main(String[] args) throws Exception {
        code = Files.readAllBytes(Paths.get(System.getProperty("java.class.path").split(":")[0], "Churn$Guest.class"));
        boolean hasVirtualThreads = Double.parseDouble(System.getProperty("java.specification.version")) >= 21;
        for (int i = 0; i < 3; i++) {
            new Thread(() -> {
                try {
                    for (long round = 0; ; round++) {
                        visit(round, hasVirtualThreads);
                        if (round % 5 == 0) System.gc();
                    }
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }, "host-" + i).start();
        }
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        while (!"exit".equals(in.readLine())) {
            System.out.println(threads + " " + redefinitions + " " + ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
            System.out.println("ok");
        }
        System.exit(0);
    }
}
