import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.*;

/**
 * Programs that an agent could harm. Usage: java Faults CASE [NUMBER]...
 * Each prints "ready" when its state is reached. Runs on JDK 8 and later.
 */
public class Faults {
    static volatile Object sink;
    // Unlike System.in, it takes no heap.
    static final InputStream IN = new FileInputStream(FileDescriptor.in);

    public static void main(String[] args) throws Exception {
        // Without streams, whose classes would take a part of the smallest heaps.
        int first = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        switch (args[0]) {
            case "hold": hold(first); break;
            case "tight": tight(first); break;
            case "fill": fill(); break;
            case "graph": graph(); break;
            case "sockets": sockets(); break;
            case "listen": listen(); break;
            case "die": await(); for (List<byte[]> all = new ArrayList<>();;) all.add(new byte[100_000]);
            case "halt": await(); Runtime.getRuntime().halt(first); break;
            default: throw new IllegalArgumentException(args[0]);
        }
    }

    /** Keeps so many MB alive, and makes a little garbage. Input makes it let go of them. */
    static void hold(int megabytes) throws IOException {
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < megabytes * 128; i++) kept.add(new byte[8176]);
        System.out.println("ready");
        for (;; pause(5)) {
            sink = new byte[10_000];
            if (kept.isEmpty() || IN.available() == 0) continue;
            kept.clear();
            System.gc();
        }
    }

    /** Leaves so many kB of the heap free, and exits when it gets input. */
    static void tight(int kilobytes) throws IOException {
        Runtime vm = Runtime.getRuntime();
        List<byte[]> kept = new ArrayList<>(100_000);
        for (int round = 0; round < 4; round++) {
            while (vm.maxMemory() - vm.totalMemory() + vm.freeMemory() > kilobytes << 10) kept.add(new byte[8192]);
            System.gc();
        }
        await();
        sink = kept;
    }

    /** At a line of input it leaks until the heap is full, and at the next it recovers. */
    static void fill() throws IOException {
        // Saying it must take no heap.
        FileOutputStream out = new FileOutputStream(FileDescriptor.out);
        byte[] full = "full\n".getBytes();
        out.write(full, 0, 0);
        LockSupport.parkNanos(IN.available());
        List<byte[]> kept = new LinkedList<>();
        await();
        try {
            for (int i = 0;; i++) {
                kept.add(new byte[1000]);
                sink = new byte[2000];
                if (i % 400 == 0) pause(1);
            }
        } catch (OutOfMemoryError expected) {
            // JFR's own events of these calls can need heap.
            for (boolean said = false, told = false; !told;) {
                try {
                    if (!said) { said = true; out.write(full, 0, full.length); }
                    told = IN.available() > 0;
                    LockSupport.parkNanos(10_000_000);
                } catch (OutOfMemoryError again) {}
            }
            kept.clear();
        }
        System.gc();
        for (;;) await();
    }

    /** At a line of input it makes ten million live objects. */
    static void graph() throws IOException {
        await();
        Object[][] all = new Object[10_000][1000];
        for (Object[] row : all) for (int i = 0; i < row.length; i++) row[i] = new Object[1];
        sink = all;
        System.gc();
        await();
    }

    /** At a line of input, on loopback: six clients of a quick server, while one reads 20 times from a slow one. */
    static void sockets() throws IOException {
        await();
        for (int i = 0; i < 6; i++) {
            InputStream in = connect(2);
            daemon(() -> { for (;;) in.read(); });
        }
        InputStream slow = connect(150);
        for (int i = 0; i < 20; i++) slowRead(slow);
        await();
    }

    /** Until it gets input, it adds listeners that ask for the recordings while JFR holds their lock. */
    static void listen() throws IOException {
        System.out.println("ready");
        FlightRecorderListener listener = new FlightRecorderListener() {
            @Override public void recorderInitialized(FlightRecorder recorder) { pause(20); recorder.getRecordings(); }
        };
        for (; IN.available() == 0; pause(1)) {
            FlightRecorder.addListener(listener);
            FlightRecorder.removeListener(listener);
        }
    }

    static void slowRead(InputStream in) throws IOException { in.read(); }

    static InputStream connect(int millis) throws IOException {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        InputStream in = new Socket(server.getInetAddress(), server.getLocalPort()).getInputStream();
        Socket accepted = server.accept();
        accepted.setTcpNoDelay(true);
        daemon(() -> { for (;;) { pause(millis); accepted.getOutputStream().write(1); } });
        return in;
    }

    static void daemon(java.util.concurrent.Callable<?> work) {
        Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    static void await() throws IOException {
        System.out.println("ready");
        while (IN.read() > '\n') {}
    }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new IllegalStateException(e); }
    }
}
