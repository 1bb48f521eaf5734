import java.util.concurrent.locks.ReentrantLock;

/** As Contending, with a lock of java.util.concurrent. */
class Queueing implements Gallery.Work {
    final ReentrantLock lock = new ReentrantLock(true);

    public void run() {
        for (int i = 0; i < 8; i++) Gallery.repeat("clerk-" + i, 5, this::stamp);
    }

    void stamp() throws InterruptedException {
        lock.lock();
        try {
            Thread.sleep(30);
        } finally {
            lock.unlock();
        }
    }
}
