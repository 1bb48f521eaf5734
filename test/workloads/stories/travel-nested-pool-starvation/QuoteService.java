// Fault in FareEngine.priceMultiCity. Multi-city quotes submit their legs to the pool they already run on and
// wait for them, until every pricing thread waits for a task queued behind it.
package com.acme.travel;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.Supplier;

public class QuoteService {
    public static void main(String[] args) throws Exception {
        Async async = new Async(Executors.newFixedThreadPool(4, Ops.named("pricing")));
        QuoteResource quotes = new QuoteResource(async, new FareEngine(async, new Tariffs()));
        int port = Ops.serve(Executors.newFixedThreadPool(16, Ops.named("http")), quotes::quote);
        for (int i = 0; i < 10; i++) {
            Ops.every("agent" + i, 500, () -> Ops.get(port, Ops.incident ? "LHR-JFK,JFK-SFO,SFO-LHR" : "LHR-JFK"));
        }
        Ops.every("audit-writer", 1, QuoteResource.AUDIT::take);
        Ops.run();
    }
}

record Async(ExecutorService pool) {
    <T> CompletableFuture<T> start(Supplier<T> work) { return CompletableFuture.supplyAsync(work, pool); }
    static <T> T await(CompletableFuture<T> future) { return future.join(); }
}

record QuoteResource(Async async, FareEngine engine) {
    static final BlockingQueue<String> AUDIT = new ArrayBlockingQueue<>(1000);
    String quote(String route) {
        long cents = Async.await(async.start(() -> engine.price(List.of(route.split(",")))));
        AUDIT.offer(route + "=" + cents);
        return Long.toString(cents);
    }
}

record FareEngine(Async async, Tariffs tariffs) {
    long price(List<String> legs) {
        long tax = tariffs.taxes(legs);
        return tax + (legs.size() == 1 ? tariffs.fare(legs.get(0)) : priceMultiCity(legs));
    }
    private long priceMultiCity(List<String> legs) {
        List<CompletableFuture<Long>> parts = new ArrayList<>();
        for (String leg : legs) parts.add(async.start(() -> tariffs.fare(leg)));
        long total = 0;
        for (CompletableFuture<Long> part : parts) total += Async.await(part);
        return total * 95 / 100;
    }
}

class Tariffs {
    long taxes(List<String> legs) { Ops.pause(20L * legs.size()); return 2500L * legs.size(); }
    long fare(String leg) { Ops.pause(5); return 20_000 + Math.floorMod(leg.hashCode(), 9000); }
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
