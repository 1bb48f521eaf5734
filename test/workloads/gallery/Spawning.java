/** Starts a thread for each request, and none ends. */
class Spawning implements Gallery.Work {
    public void run() {
        Gallery.repeat("acceptor", 60, Spawning::handle);
    }

    static void handle() {
        new Thread(java.util.concurrent.locks.LockSupport::park, "handler").start();
    }
}
