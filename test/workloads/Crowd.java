import java.util.concurrent.locks.*;

/**
 * Usage: Crowd THREADS ACTIVE [virtual]. They are 100 frames deep: ACTIVE of them wake up often,
 * 5 wait for a lock that is never freed, and the rest are idle.
 */
public class Crowd {
    static final ReentrantLock lock = new ReentrantLock();
    static int active;

    static void descend(int depth, int id) {
        if (depth > 0) descend(depth - 1, id);
        else if (id < active) for (;;) LockSupport.parkNanos(50_000_000);
        else if (id < active + 5) lock.lock();
        else for (;;) LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        active = Integer.parseInt(args[1]);
        lock.lock();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            int id = i;
            Runnable body = () -> descend(100, id);
            if (args.length > 2) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body);
            else new Thread(null, body, "worker-" + i, 256 << 10).start();
        }
        System.out.println("ready");
        Thread.sleep(3_600_000);
    }
}
