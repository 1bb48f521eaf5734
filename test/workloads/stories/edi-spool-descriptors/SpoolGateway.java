// Fault in SpoolStore.oldestPending. Once partners have a backlog, each status request opens a Files.list stream
// that is never closed, and directory descriptors pile up.
package com.acme.edi;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.Stream;

public class SpoolGateway {
    public static void main(String[] args) throws Exception {
        SpoolStore store = new SpoolStore(Paths.get("spool"));
        for (int i = 0; i < 4; i++) store.accept("partner" + i, "invoice-" + i + ".edi");
        StatusResource status = new StatusResource(store, new Backlog());
        int port = Ops.serve(Executors.newFixedThreadPool(4, Ops.named("api")), status::describe);
        AtomicInteger n = new AtomicInteger();
        Ops.every("partner-poll", 45, () -> Ops.get(port, "partner" + n.incrementAndGet() % 4));
        Ops.every("quota-check", 500, store::fileCount);
        Ops.run();
    }
}

class Backlog {
    int depth(String partner) { return Ops.incident ? 1 : 0; }
}

class StatusResource {
    private final SpoolStore store;
    private final Backlog backlog;
    StatusResource(SpoolStore store, Backlog backlog) { this.store = store; this.backlog = backlog; }
    String describe(String partner) throws IOException {
        String head = partner + " " + store.profile(partner);
        if (backlog.depth(partner) == 0) return head + " idle";
        return head + " waiting on " + store.oldestPending(partner).orElse("nothing");
    }
}

class SpoolStore {
    private final Path root;
    SpoolStore(Path root) { this.root = root; }
    void accept(String partner, String name) throws IOException {
        Path inbox = Files.createDirectories(root.resolve(partner).resolve("inbox"));
        Files.write(inbox.resolve(name), "UNB+UNOA:1'".getBytes("UTF-8"));
        Files.write(inbox.resolveSibling("profile"), "EDIFACT".getBytes("UTF-8"));
    }
    String profile(String partner) throws IOException {
        try (BufferedReader in = Files.newBufferedReader(root.resolve(partner).resolve("profile"))) { return in.readLine(); }
    }
    Optional<String> oldestPending(String partner) throws IOException {
        return Files.list(root.resolve(partner).resolve("inbox"))
                .min(Comparator.comparingLong(p -> p.toFile().lastModified()))
                .map(p -> p.getFileName().toString());
    }
    long fileCount() throws IOException {
        try (Stream<Path> all = Files.walk(root)) { return all.filter(Files::isRegularFile).count(); }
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
