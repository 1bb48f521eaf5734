import java.io.*;
import java.lang.management.ManagementFactory;
import java.util.*;
import javax.management.ObjectName;
import jdk.jfr.*;

/**
 * Does what its standard input says, a command on each line, and answers "ok". Runs on JDK 8 and later.
 *
 * alpha, beta, inlined, ticking, idle: what the worker thread does from now on.
 * busy, calm: starts Busy, and ends it.
 * allocated ID,...: prints the bytes that these threads have taken from the heap.
 * names: prints the threads.
 * tick N TEXT: commits N Tick events.
 * values: commits Values events.
 * late: commits an event of a class that was not loaded before.
 * rotate: closes the current chunk.
 * hold: closes it too, and keeps all chunks so far from being deleted.
 * seize: a thread takes the recorder's lock, and keeps it. Needs jdk.jfr/jdk.jfr to be open.
 * leak: keeps 20 MB more, and collects, since only survivors count as leaks.
 * load PATH: loads an agent through JMX, not through the attach listener.
 * threads N [DEPTH]: starts N threads that sleep, under so many frames.
 * spinners N: starts N threads that compute.
 * deadlock: two threads wait for each other, at a monitor and at a lock.
 * deep N: commits a Values event under N frames.
 * logger: sets a LogManager of its own, and fails unless that is the one in use.
 * hoard, release: opens files until it cannot, and closes them.
 * overflow: catches an OutOfMemoryError.
 * crash: writes to address 0.
 * exit N
 */
public class Puppet {
    static volatile String task = "idle";
    static volatile long sink;
    static volatile Object garbage;
    static final String PADDING = " and enough text after it to make the chunks fill up quickly";
    static final List<InputStream> files = new ArrayList<>();
    static int ticks;
    static final List<byte[]> leak = new ArrayList<>();

    @Name("test.Tick") @Label("Tick") @StackTrace(false)
    static class Tick extends Event {
        @Label("Number") int number;
        @Label("Text") String text;
    }

    @Name("test.Late")
    static class Late extends Event {
        String word = "latecomer";
    }

    @Name("test.Values") @Label("Every Kind of Value")
    static class Values extends Event {
        boolean aBoolean; byte aByte; char aChar; short aShort; int anInt; long aLong;
        float aFloat; double aDouble; String aString; Thread aThread; Class<?> aClass;
        @DataAmount long bytes;
        @Percentage double fraction;
        @Timespan(Timespan.MILLISECONDS) long millis;
        @Timestamp long moment;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(Puppet::work, "worker");
        worker.setDaemon(true);
        worker.start();
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; System.out.println("ok")) obey(line.split(" ", 3));
    }

    static void obey(String[] words) throws Exception {
        switch (words[0]) {
            case "tick": for (int i = Integer.parseInt(words[1]); i > 0; i--) tick(words[2]); break;
            case "busy": startBusy(); break;
            case "calm": Busy.running = false; break;
            case "allocated": System.out.println(allocatedBy(words[1].split(","))); break;
            case "names": System.out.println(Thread.getAllStackTraces().keySet()); break;
            case "values": values(); break;
            case "late": new Late().commit(); break;
            case "rotate": FlightRecorder.getFlightRecorder().takeSnapshot().close(); break;
            case "hold": FlightRecorder.getFlightRecorder().takeSnapshot(); break;
            case "seize": seizeRecorder(); break;
            case "leak": leak(); break;
            case "load": load(words[1]); break;
            case "threads": for (int i = Integer.parseInt(words[1]); i > 0; i--) sleeper(words.length > 2 ? Integer.parseInt(words[2]) : 0); break;
            case "spinners": for (int i = Integer.parseInt(words[1]); i > 0; i--) daemon(() -> { while (true) sink = alpha(sink); }); break;
            case "deadlock": deadlock(); break;
            case "deep": descend(Integer.parseInt(words[1]), () -> new Values().commit()); break;
            case "logger": useOwnLogManager(); break;
            case "hoard": hoard(); break;
            case "release": for (InputStream file : files) file.close(); break;
            case "overflow": try { garbage = new long[1 << 30]; } catch (OutOfMemoryError e) { sink++; } break;
            case "throw": try { throw new IllegalStateException(); } catch (IllegalStateException e) { sink++; } break;
            case "garbage": for (int i = 0; i < 100_000; i++) garbage = new byte[1000]; break;
            case "gc": System.gc(); break;
            case "crash": crash(); break;
            case "exit": System.exit(Integer.parseInt(words[1])); break;
            default: task = words[0];
        }
    }

    static void seizeRecorder() throws Exception {
        java.lang.reflect.Field field = FlightRecorder.class.getDeclaredField("internal");
        field.setAccessible(true);
        Object recorder = field.get(FlightRecorder.getFlightRecorder());
        java.util.concurrent.CountDownLatch seized = new java.util.concurrent.CountDownLatch(1);
        daemon(() -> {
            synchronized (recorder) {
                seized.countDown();
                while (true) java.util.concurrent.locks.LockSupport.park();
            }
        });
        seized.await();
    }

    static void tick(String text) {
        Tick tick = new Tick();
        tick.number = ++ticks;
        tick.text = text;
        tick.commit();
    }

    // JDK 21 and 25 often report no old objects unless some garbage is collected as well.
    static void leak() {
        for (int i = 0; i < 2000; i++) {
            leak.add(new byte[10_000]);
            garbage = new long[2_000 + i];
        }
        System.gc();
    }

    static void startBusy() {
        Busy.running = true;
        Busy.start("compiler", () -> Busy.main(new String[] {"3600"}));
    }

    static long allocatedBy(String[] ids) {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] bytes = threads.getThreadAllocatedBytes(Arrays.stream(ids).mapToLong(Long::parseLong).toArray());
        if (Arrays.stream(bytes).anyMatch(one -> one < 0)) throw new IllegalArgumentException("no such thread");
        return Arrays.stream(bytes).sum();
    }

    static void values() {
        Values defaults = new Values();
        defaults.aChar = '0';
        defaults.commit();
        for (int sign : new int[] {1, -1}) {
            Values v = new Values();
            v.aBoolean = sign > 0;
            v.aByte = (byte) (127 * sign);
            v.aChar = sign > 0 ? 'x' : '\u00e9';
            v.aShort = (short) (32767 * sign);
            v.anInt = Integer.MAX_VALUE * sign;
            v.aLong = Long.MAX_VALUE * sign;
            v.aFloat = 1.5f * sign;
            v.aDouble = 1234567.8915 * sign;
            v.aString = sign > 0 ? "gr\u00fc\u00dfe \u4e16\u754c \ud83d\ude00" : "two\nlines";
            v.aThread = Thread.currentThread();
            v.aClass = sign > 0 ? int[][].class : Map.Entry[].class;
            v.bytes = 1048575 * sign;
            v.fraction = 0.49215 * sign;
            v.millis = 59950 * sign;
            v.moment = 1700000000000L;
            v.commit();
        }
    }

    static void hoard() {
        try {
            while (true) files.add(new FileInputStream("/dev/null"));
        } catch (IOException tooMany) {
            sink++;
        }
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void descend(int depth, Runnable bottom) {
        if (depth > 0) descend(depth - 1, bottom); else bottom.run();
    }

    static void sleeper(int depth) {
        daemon(() -> descend(depth, () -> { while (true) java.util.concurrent.locks.LockSupport.park(); }));
    }

    static void deadlock() throws InterruptedException {
        Object monitor = new Object();
        java.util.concurrent.locks.ReentrantLock lock = new java.util.concurrent.locks.ReentrantLock();
        java.util.concurrent.Phaser both = new java.util.concurrent.Phaser(2);
        daemon(() -> { synchronized (monitor) { both.arriveAndAwaitAdvance(); lock.lock(); } }).setName("left");
        Thread right = daemon(() -> { lock.lock(); both.arriveAndAwaitAdvance(); synchronized (monitor) { sink++; } });
        right.setName("right");
        while (right.getState() != Thread.State.BLOCKED || !lock.hasQueuedThreads()) Thread.sleep(10);
        Thread.sleep(50);
    }

    public static class OwnLogManager extends java.util.logging.LogManager {}

    static void useOwnLogManager() {
        System.setProperty("java.util.logging.manager", "Puppet$OwnLogManager");
        String used = java.util.logging.LogManager.getLogManager().getClass().getName();
        if (!used.equals("Puppet$OwnLogManager")) throw new AssertionError(used);
    }

    static void crash() throws Exception {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        java.lang.reflect.Field field = type.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        type.getMethod("putAddress", long.class, long.class).invoke(field.get(null), 0L, 0L);
    }

    static void load(String path) throws Exception {
        ManagementFactory.getPlatformMBeanServer().invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"), "jvmtiAgentLoad",
            new Object[] {new String[] {path}}, new String[] {String[].class.getName()});
    }

    static void work() {
        while (true) {
            switch (task) {
                case "alpha": sink = alpha(sink); break;
                case "beta": sink = beta(sink); break;
                case "ticking": sink = alpha(sink); garbage = new byte[20_000]; tick(ticks + PADDING); break;
                case "inlined": sink = caller(sink); break;
                default: java.util.concurrent.locks.LockSupport.parkNanos(2_000_000);
            }
        }
    }

    static long alpha(long x) {
        for (long i = 0; i < 100_000; i++) x = x * 6364136223846793005L + i;
        return x;
    }

    static long beta(long x) {
        for (long i = 0; i < 100_000; i++) x = x * 2862933555777941757L - i;
        return x;
    }

    static long caller(long x) {
        for (long i = 0; i < 10_000; i++) x = culprit(x + i);
        return x;
    }

    // No loop and no call, so no safepoint: once it is inlined, nothing else marks its code.
    static long culprit(long x) {
        x ^= x << 13; x ^= x >>> 7; x *= 31; x ^= x << 17; x ^= x >>> 9; x *= 6364136223846793005L;
        x ^= x << 11; x ^= x >>> 5; x *= 37; x ^= x << 19; x ^= x >>> 3; x *= 2862933555777941757L;
        x ^= x << 15; x ^= x >>> 6; x *= 41; x ^= x << 21; x ^= x >>> 4; x *= 6364136223846793005L;
        x ^= x << 12; x ^= x >>> 8; x *= 43; x ^= x << 23; x ^= x >>> 2; x *= 2862933555777941757L;
        x ^= x << 14; x ^= x >>> 1; x *= 47; x ^= x << 25; x ^= x >>> 5; x *= 6364136223846793005L;
        return x;
    }
}
