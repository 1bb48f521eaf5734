// Fault in LabelService.buyLabel. Label purchases call a slow carrier inside a database transaction, so a few
// virtual threads hold every connection and a crowd of tracking requests queue behind them.
package com.acme.shipping;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class ShipmentApi {
    public static void main(String[] args) throws Exception {
        int carrier = Ops.serve(Executors.newVirtualThreadPerTaskExecutor(), q -> { Ops.pause(Ops.incident ? 2500 : 5); return "1Z999"; });
        Database db = new Database();
        LabelService labels = new LabelService(db, new CarrierClient(carrier));
        TrackingService tracking = new TrackingService(db);
        int port = Ops.serve(Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("request-", 0).factory()),
                q -> q.startsWith("buy") ? labels.buyLabel(q) : tracking.status(q));
        Semaphore inFlight = new Semaphore(200);
        AtomicInteger n = new AtomicInteger();
        Ops.every("traffic", 60, () -> !inFlight.tryAcquire() ? null : Thread.startVirtualThread(() -> {
            int id = n.incrementAndGet();
            try { Ops.get(port, (id % 5 == 0 ? "buy" : "track") + id); }
            catch (IOException e) { /* the customer gave up */ }
            finally { inFlight.release(); }
        }));
        Ops.run();
    }
}

class Database {
    private final Semaphore connections = new Semaphore(3, true);
    Tx begin() throws InterruptedException, TimeoutException {
        if (!connections.tryAcquire(30, TimeUnit.SECONDS)) throw new TimeoutException("no connection available");
        return new Tx();
    }
    class Tx implements AutoCloseable {
        String execute(String sql, String key) { Ops.pause(2); return "row:" + key; }
        @Override public void close() { connections.release(); }
    }
}

record TrackingService(Database db) {
    String status(String id) throws Exception {
        try (var tx = db.begin()) { return tx.execute("select status from shipment where id = ?", id); }
    }
}

record LabelService(Database db, CarrierClient carrier) {
    String buyLabel(String id) throws Exception {
        try (var tx = db.begin()) {
            tx.execute("select address from shipment where id = ?", id);
            String label = carrier.purchase(id);
            return tx.execute("insert into label values (?)", label);
        }
    }
}

record CarrierClient(int port) {
    String purchase(String id) throws IOException { return Ops.get(port, "shipment=" + id); }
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
