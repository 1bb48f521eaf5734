package plugin;

public class Plugin implements Runnable {
    @Override
    public void run() {
        new java.util.concurrent.CompletableFuture<Void>().join();
    }
}
