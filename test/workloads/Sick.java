import java.util.*;

/**
 * A JVM in the state in which people reach for jcmd. Usage: java Sick MODE.
 * It computes in {@code healthyWork} until it gets input, prints "sick", and stays ill until it is killed.
 *
 * heap:      fills the heap and keeps it full. Run with -Xmx64m.
 * safepoint: one thread spins without a safepoint poll while another asks for a collection.
 *            Run with -XX:+UseSerialGC -XX:-UseCountedLoopSafepoints -XX:-TieredCompilation -Xbatch.
 */
public class Sick {
    static volatile long sink;
    static Object[] hoard;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) sink = spin(30);
        System.out.println("ready");
        while (System.in.available() == 0) healthyWork();
        if (args[0].equals("heap")) fillHeap(); else blockSafepoint();
    }

    static void healthyWork() {
        TreeMap<Long, String> map = new TreeMap<>();
        for (long i = 0; i < 10_000; i++) map.put(i * 7919 % 10_007, Long.toString(i));
        sink = map.size();
    }

    static void fillHeap() throws Exception {
        // Saying it must take no heap.
        java.io.FileOutputStream out = new java.io.FileOutputStream(java.io.FileDescriptor.out);
        byte[] word = "sick\n".getBytes();
        out.write(word, 0, 0);
        boolean isFull = false, said = false;
        while (true) {
            try {
                if (isFull && !said) out.write(word, 0, word.length);
                said = isFull;
                while (true) hoard = new Object[] {hoard, new byte[256]};
            } catch (OutOfMemoryError full) {
                isFull = true;
            }
        }
    }

    static void blockSafepoint() throws InterruptedException {
        System.out.println("sick");
        new Thread(() -> sink = spin(Integer.MAX_VALUE - 1), "no-poll").start();
        Thread.sleep(300);
        System.gc();
    }

    static long spin(int n) {
        long x = 1;
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) x = x * 6364136223846793005L + (i ^ j);
        return x;
    }
}
