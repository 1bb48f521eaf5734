// Fault in RequestMetrics.observe. Latency histograms are tagged with the raw request target, so a client that
// adds a cache-busting parameter leaks one histogram per request.
package com.acme.profile;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class ProfileApi {
    public static void main(String[] args) throws Exception {
        Registry registry = new Registry();
        Dispatcher dispatcher = new Dispatcher(new Profiles(), new RequestMetrics(registry));
        int port = Ops.serve(Executors.newFixedThreadPool(6, Ops.named("http")), dispatcher::dispatch);
        for (int i = 0; i < 2; i++) {
            Ops.every("mobile" + i, 80, () -> Ops.get(port,
                    "user=" + ThreadLocalRandom.current().nextInt(8) + (Ops.incident ? "&_=" + System.nanoTime() : "")));
        }
        Ops.every("scraper", 5000, () -> registry.histogram("scrapes").count());
        Ops.run();
    }
}

record Dispatcher(Profiles profiles, RequestMetrics metrics) {
    String dispatch(String target) {
        long start = System.nanoTime();
        try { return profiles.render(target.split("&")[0]); } finally { metrics.observe(target, System.nanoTime() - start); }
    }
}

class Profiles {
    private final Map<String, byte[]> avatars = new ConcurrentHashMap<>();
    String render(String user) {
        byte[] avatar = avatars.computeIfAbsent(user, u -> new byte[60_000]);
        return user + " etag=" + Base64.getEncoder().encodeToString(avatar).hashCode();
    }
}

record RequestMetrics(Registry registry) {
    void observe(String target, long nanos) {
        registry.histogram("http.server.requests{uri=" + target + "}").add(nanos / 100_000);
    }
}

class Registry {
    private final Map<String, Histogram> meters = new ConcurrentHashMap<>();
    Histogram histogram(String id) { return meters.computeIfAbsent(id, k -> new Histogram()); }
}

class Histogram {
    private final long[] buckets = new long[3584];
    synchronized void add(long value) { buckets[(int) Math.min(value, buckets.length - 1)]++; }
    synchronized long count() { return Arrays.stream(buckets).sum(); }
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
