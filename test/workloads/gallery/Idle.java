import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;

/** Healthy: a pool with nothing to do. */
class Idle implements Gallery.Work {
    public void run() {
        ((ThreadPoolExecutor) Executors.newFixedThreadPool(20)).prestartAllCoreThreads();
    }
}
