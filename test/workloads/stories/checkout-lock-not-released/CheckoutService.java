// Fault in StockLedger.reserve. An out-of-stock order returns early without unlocking the ledger, so every other
// worker hangs on a lock whose owner has gone back to its pool.
package com.acme.checkout;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;

public class CheckoutService {
    public static void main(String[] args) throws Exception {
        StockLedger ledger = new StockLedger();
        CheckoutController controller = new CheckoutController(new OrderFlow(ledger));
        int port = Ops.serve(Executors.newFixedThreadPool(24, Ops.named("http-exec")), controller::post);
        for (int i = 0; i < 10; i++) {
            Ops.every("shopper" + i, 500, () -> {
                ThreadLocalRandom random = ThreadLocalRandom.current();
                return Ops.get(port, Ops.incident && random.nextInt(3) == 0 ? "console:1" : "cable:" + (1 + random.nextInt(3)));
            });
        }
        Ops.every("stock-gauge", 2000, ledger::unitsOnHand);
        Ops.run();
    }
}

class CheckoutController {
    private final OrderFlow flow;
    CheckoutController(OrderFlow flow) { this.flow = flow; }
    String post(String query) {
        String[] parts = query.split(":");
        return flow.place(parts[0], Integer.parseInt(parts[1]));
    }
}

class OrderFlow {
    private final StockLedger ledger;
    private final AtomicLong ids = new AtomicLong();
    OrderFlow(StockLedger ledger) { this.ledger = ledger; }
    String place(String sku, int quantity) {
        if (!ledger.isListed(sku)) return "unknown";
        if (!ledger.reserve(sku, quantity)) return "sold-out";
        return "order-" + ids.incrementAndGet();
    }
}

class StockLedger {
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Integer> stock = new HashMap<>();
    StockLedger() { stock.put("cable", 1_000_000); stock.put("console", 0); }
    boolean isListed(String sku) {
        lock.lock();
        try { return stock.containsKey(sku); } finally { lock.unlock(); }
    }
    boolean reserve(String sku, int quantity) {
        lock.lock();
        int left = stock.get(sku);
        if (left < quantity) return false;
        stock.put(sku, left - quantity);
        lock.unlock();
        return true;
    }
    long unitsOnHand() {
        lock.lock();
        try { return stock.values().stream().mapToLong(Integer::longValue).sum(); } finally { lock.unlock(); }
    }
}

final class Ops {
    static volatile boolean incident;
    static ThreadFactory named(String prefix) {
        AtomicInteger n = new AtomicInteger();
        return r -> new Thread(r, prefix + "-" + n.incrementAndGet());
    }
    static void pause(long ms) {
        try { Thread.sleep(ms); } catch (InterruptedException e) { Thread.currentThread().interrupt(); }
    }
    static void every(String name, long ms, Callable<?> job) {
        Executors.newSingleThreadScheduledExecutor(named(name)).scheduleWithFixedDelay(() -> {
            try { job.call(); } catch (Exception e) { /* tried again at the next tick */ }
        }, ms, ms, TimeUnit.MILLISECONDS);
    }
    static void run() throws IOException {
        every("lifetime", 280_000, () -> { System.exit(0); return null; });
        System.out.println("ready");
        incident = new BufferedReader(new InputStreamReader(System.in)).readLine() != null;
    }
    interface Endpoint { String call(String query) throws Exception; }
    static int serve(Executor workers, Endpoint endpoint) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 128);
        server.createContext("/", x -> {
            int status = 200;
            byte[] body;
            try { body = endpoint.call(x.getRequestURI().getQuery()).getBytes("UTF-8"); }
            catch (Exception e) { status = 500; body = e.toString().getBytes("UTF-8"); }
            try { x.sendResponseHeaders(status, body.length); x.getResponseBody().write(body); } finally { x.close(); }
        });
        server.setExecutor(workers);
        server.start();
        return server.getAddress().getPort();
    }
    static String get(int port, String query) throws IOException {
        URLConnection c = URI.create("http://127.0.0.1:" + port + "/?" + query).toURL().openConnection(Proxy.NO_PROXY);
        c.setReadTimeout(10_000);
        try (BufferedReader in = new BufferedReader(new InputStreamReader(c.getInputStream(), "UTF-8"))) { return in.readLine(); }
    }
}
