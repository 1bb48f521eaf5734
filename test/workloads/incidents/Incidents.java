import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Begins the fault that a line of its standard input names, and answers "ok". Runs on JDK 8 and later. */
public class Incidents {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; System.out.println("ok")) begin(line);
    }

    static void begin(String fault) throws Exception {
        switch (fault) {
            case "pool": pool(); break;
            case "vthread-cycle": virtualLockCycle(); break;
            case "pinned": pinned(); break;
            case "clinit": classInit(); break;
            case "finalizer": finalizer(); break;
            case "descriptors": descriptors(); break;
            case "socket-hang": socketHang(); break;
            case "monitor": monitor(); break;
            case "lock": lock(); break;
            case "future": future(); break;
            case "notified": notified(); break;
            case "read-lock": readLock(); break;
            case "reply": reply(); break;
            case "unrelated": unrelated(); break;
            case "contended": contended(); break;
            case "periodic": periodic(); break;
            case "odd-code-source": oddCodeSource(); break;
            case "counted-loop": countedLoop(); break;
            case "fill-heap": fillHeap(); break;
            case "work": work(); break;
            case "more-work": moreWork(); break;
            case "recursion": spawn("validator", Incidents::validateComment); break;
            case "abyss": new Thread(null, () -> descend(300_000), "abyss", 1 << 28).start(); break;
            case "starved-executor": starvedExecutor(); break;
            case "humongous": repeat("exporter", Incidents::bufferWholeExport); break;
            case "leak": repeat("recorder", Incidents::rememberForEver); break;
            case "huge-array": repeat("importer", Incidents::readWholeFile); break;
            case "thread-leak": repeat("scheduler", Incidents::startReminder); break;
            case "slow-descriptors": repeat("spool-watcher", () -> { countSpoolWithoutClosing(); pause(50); }); break;
            case "spawning": repeat("spawner", Incidents::runChild); break;
            case "check-children": if (!childFailures.isEmpty()) throw childFailures.peek(); runChild(); break;
            case "poison": isPoisoned = true; break;
            case "idle": idle(); break; // The control: nothing is wrong.
            default: throw new IllegalArgumentException(fault);
        }
    }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new IllegalStateException(e); }
    }

    static void spawn(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }

    static void spawnVirtual(String name, Runnable body) throws Exception {
        ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body)).setName(name);
    }

    interface Step { void run() throws Exception; }

    static void repeat(String name, Step step) {
        spawn(name, () -> {
            while (true) {
                try { step.run(); } catch (Exception e) { sink = e; pause(100); }
            }
        });
    }

    // Two connections are held for long, and 24 requests time out in the pool's hand-off queue.
    static final BlockingQueue<Object> connections = new LinkedTransferQueue<>(Arrays.asList("a", "b"));

    static Object borrowConnection() throws Exception {
        Object connection = connections.poll(5, TimeUnit.SECONDS);
        if (connection == null) throw new TimeoutException("no free connection after 5 s");
        return connection;
    }

    static void hoardConnectionForExport() throws Exception {
        Object connection = borrowConnection();
        try { pause(500_000); } finally { connections.add(connection); }
    }

    static void pool() {
        for (int i = 0; i < 2; i++) repeat("export-" + i, Incidents::hoardConnectionForExport);
        pause(200);
        for (int i = 0; i < 24; i++) repeat("request-" + i, () -> connections.add(borrowConnection()));
    }

    // Two virtual threads take two locks in opposite orders.
    static void transferInWrongOrder(Lock first, Lock second) {
        first.lock();
        pause(200);
        second.lock();
    }

    static void virtualLockCycle() throws Exception {
        Lock a = new ReentrantLock(), b = new ReentrantLock();
        spawnVirtual("transfer-1", () -> transferInWrongOrder(a, b));
        spawnVirtual("transfer-2", () -> transferInWrongOrder(b, a));
        pause(500);
    }

    // Two static initialisers need each other.
    static class Tariffs {
        static final Object TABLE = loadTariffsFromRegions();
        static Object loadTariffsFromRegions() { pause(300); return Regions.TABLE; }
    }

    static class Regions {
        static final Object TABLE = loadRegionsFromTariffs();
        static Object loadRegionsFromTariffs() { pause(300); return Tariffs.TABLE; }
    }

    static void classInit() {
        spawn("boot-1", () -> sink = Tariffs.TABLE);
        spawn("boot-2", () -> sink = Regions.TABLE);
        pause(600);
        for (int i = 0; i < 8; i++) spawn("request-" + i, () -> sink = Tariffs.TABLE);
    }

    // One finalizer never returns, so all later finalizable objects stay.
    static class Cursor {
        final byte[] rows = new byte[20_000];
        @Override @SuppressWarnings("removal") protected void finalize() { closeCursorOnDeadLink(); }
        static void closeCursorOnDeadLink() { pause(500_000); }
    }

    static void finalizer() {
        repeat("request-1", () -> {
            sink = new Cursor();
            for (int i = 0; i < 20; i++) sink = new byte[10_000];
            pause(4);
        });
    }

    // A directory stream that nobody closes, until the process has no descriptor left.
    static long countSpoolWithoutClosing() throws IOException {
        return Files.list(Paths.get(System.getProperty("java.io.tmpdir"))).count();
    }

    static void descriptors() throws Exception {
        CountDownLatch exhausted = new CountDownLatch(1);
        sink = new FileSystemException("loads the class while it can");
        repeat("spool-watcher", () -> {
            try { countSpoolWithoutClosing(); } catch (IOException e) { exhausted.countDown(); throw e; }
            pause(5);
        });
        exhausted.await();
    }

    // Every worker reads, with no timeout, from a loopback server that never answers.
    static void awaitBillingReplyForever(int port) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) { socket.getInputStream().read(); }
    }

    static ServerSocket silent;

    static void socketHang() throws Exception {
        silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        for (int i = 0; i < 16; i++) repeat("request-" + i, () -> awaitBillingReplyForever(silent.getLocalPort()));
    }

    // A class's initialiser pins its virtual thread on every JDK.
    static class Rates {
        static final Object TABLE = fetchRatesWhilePinned();
        static Object fetchRatesWhilePinned() { pause(500_000); return null; }
    }

    static void pinned() throws Exception {
        spawnVirtual("quote", () -> sink = Rates.TABLE);
    }

    // One thread sleeps in a monitor, for which six wait.
    static class Ledger {
        synchronized void auditWhileLocked() { pause(500_000); }
        synchronized void post() { sink = this; }
    }

    static void monitor() {
        Ledger ledger = new Ledger();
        spawn("auditor", ledger::auditWhileLocked);
        pause(200);
        for (int i = 0; i < 6; i++) spawn("request-" + i, ledger::post);
    }

    // The same with a lock of java.util.concurrent.
    static void reindexWhileLocked(Lock lock) {
        lock.lock();
        pause(500_000);
    }

    static void search(Lock lock) { lock.lock(); }

    static void lock() {
        Lock lock = new ReentrantLock();
        spawn("indexer", () -> reindexWhileLocked(lock));
        pause(200);
        for (int i = 0; i < 6; i++) spawn("request-" + i, () -> search(lock));
    }

    // Four threads wait for the result of a task that does not end.
    static void renderForever() { pause(500_000); }

    static Object awaitReport(Future<?> report) throws Exception { return report.get(); }

    static void future() {
        FutureTask<?> report = new FutureTask<>(Incidents::renderForever, null);
        spawn("renderer", report);
        for (int i = 0; i < 4; i++) repeat("request-" + i, () -> awaitReport(report));
    }

    // A thread that was notified cannot enter its monitor again.
    static void notified() {
        Object signal = new Object(), state = new Object();
        repeat("listener", () -> { synchronized (state) { synchronized (signal) { signal.wait(); } } });
        pause(1500);
        spawn("notifier", () -> { synchronized (signal) { signal.notifyAll(); synchronized (state) { sink = state; } } });
    }

    static void exportUnderReadLock(Lock lock) {
        lock.lock();
        pause(500_000);
    }

    static void update(Lock lock) { lock.lock(); }

    static void readLock() {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        spawn("exporter", () -> exportUnderReadLock(lock.readLock()));
        pause(200);
        for (int i = 0; i < 3; i++) spawn("request-" + i, () -> update(lock.writeLock()));
    }

    static synchronized void getReply() throws InterruptedException { Incidents.class.wait(); }

    static void reply() {
        for (int i = 0; i < 3; i++) repeat("request-" + i, Incidents::getReply);
    }

    // Two waits that have nothing to do with each other.
    static void takePermit() throws Exception { new Semaphore(0).acquire(); }

    static void unrelated() {
        repeat("uploader", Incidents::takePermit);
        repeat("mailer", () -> awaitReport(new CompletableFuture<>()));
    }

    // Each waits for its turn again and again, but never for long.
    static void takeTurn(Object monitor) {
        synchronized (monitor) { pause(20); }
        pause(1);
    }

    static void contended() {
        Object monitor = new Object();
        for (int i = 0; i < 4; i++) repeat("request-" + i, () -> takeTurn(monitor));
    }

    // Each works for a quarter of every 100 ms, in its own phase.
    static void periodic() {
        for (int i = 0; i < 4; i++) {
            String name = "job-" + i;
            Executors.newScheduledThreadPool(1, work -> {
                Thread thread = new Thread(work, name);
                thread.setDaemon(true);
                return thread;
            }).scheduleAtFixedRate(() -> pause(25), 25 * i, 100, TimeUnit.MILLISECONDS);
        }
    }

    // Its fields have the names of those in which the JDK keeps a class's location.
    static class OddSource extends java.security.CodeSource {
        final Object location = new Object() { final long[] file = new long[] {-1, -1}; };
        OddSource() { super(null, (java.security.cert.Certificate[]) null); }
    }

    static void oddCodeSource() throws Exception {
        byte[] code = Files.readAllBytes(Paths.get(System.getProperty("java.class.path"), "plugin/Plugin.class"));
        Class<?> type = new ClassLoader() {
            final Class<?> plugin = defineClass(null, code, 0, code.length, new java.security.ProtectionDomain(new OddSource(), null));
        }.plugin;
        spawn("plugin", (Runnable) type.getConstructor().newInstance());
    }

    // Once C2 has compiled it, this has no safepoint for about half a second.
    static long crunch(int rounds, long x) {
        for (int i = 0; i < rounds; i++) x = x * x + i;
        return x;
    }

    static void countedLoop() {
        for (int i = 0; i < 50_000; i++) sink = crunch(1000, i);
        pause(500);
        repeat("cruncher", () -> sink = crunch(500_000_000, sink.hashCode()));
    }

    static Object[] hoard;

    // Its caller can still print "ok", but not much more.
    static void fillHeap() {
        for (int size = 1 << 16; size > 0; size /= 16) {
            try {
                while (true) hoard = new Object[] {hoard, new byte[size]};
            } catch (OutOfMemoryError e) {
                sink = null;
            }
        }
        for (int i = 0; i < 20; i++) hoard = (Object[]) hoard[0];
    }

    // A healthy service: two workers, a consumer, and a heartbeat that it only listens to.
    static volatile boolean isPoisoned;

    static void serve() {
        StringBuilder page = new StringBuilder();
        for (int i = 0; i < 3000; i++) page.append(i);
        sink = page.toString();
        pause(20);
    }

    static void consumeOrders() {
        while (!isPoisoned) serve();
    }

    static void moreWork() {
        for (int i = 0; i < 2; i++) repeat("worker-" + i, Incidents::serve);
    }

    static void work() throws Exception {
        moreWork();
        spawn("consumer", Incidents::consumeOrders);
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Socket listening = new Socket(server.getInetAddress(), server.getLocalPort()), beating = server.accept();
            repeat("heart", () -> { beating.getOutputStream().write(1); pause(1000); });
            repeat("listener", () -> listening.getInputStream().read());
        }
    }

    // The JDK's regular expressions recurse for each character, and then try for ever.
    static void validateComment() {
        char[] text = new char[300];
        Arrays.fill(text, 'a');
        sink = new String(text).matches("(a|b|ab)*(.*a){20}!");
    }

    static int descend(int depth) {
        if (depth > 0) return descend(depth - 1) + 1;
        while (true) if (isPoisoned) return 0;
    }

    // Each task waits for another that is behind it in the queue.
    static Object buildReport(ExecutorService executor) throws Exception {
        pause(200);
        return executor.submit(() -> "part").get();
    }

    static void starvedExecutor() {
        ExecutorService executor = Executors.newFixedThreadPool(2);
        for (int i = 0; i < 2; i++) executor.submit(() -> buildReport(executor));
    }

    static void bufferWholeExport() {
        sink = new byte[6 << 20];
        pause(50);
    }

    static final List<byte[]> history = new ArrayList<>();

    static void rememberForEver() {
        for (int i = 0; i < 8; i++) history.add(new byte[10_000]);
        pause(10);
    }

    static void readWholeFile() {
        try { sink = new byte[1 << 30]; } catch (OutOfMemoryError e) { pause(3000); }
    }

    static final List<Timer> reminders = new ArrayList<>();

    static void startReminder() {
        reminders.add(new Timer(true));
        pause(200);
    }

    // It opens files that it closes, and the JDK opens more in the child.
    static final Queue<Exception> childFailures = new ConcurrentLinkedQueue<>();

    static void runChild() throws InterruptedException {
        try {
            Files.readAllBytes(Paths.get("/proc/self/stat"));
            if (new ProcessBuilder("true").redirectInput(new File("/dev/null")).start().waitFor() != 0) throw new IOException();
        } catch (IOException e) {
            childFailures.add(e);
        }
        pause(100);
    }

    static void idle() {
        BlockingQueue<Object> work = new LinkedTransferQueue<>();
        for (int i = 0; i < 24; i++) repeat("request-" + i, () -> sink = work.poll(5, TimeUnit.SECONDS));
    }
}
