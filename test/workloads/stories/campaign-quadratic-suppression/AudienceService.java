// Fault in AudienceBuilder.dropSuppressed. A large tenant arrives, and scanning its whole opt-out list for every
// recipient makes audience previews quadratic and burns a core.
package com.acme.campaign;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class AudienceService {
    public static void main(String[] args) throws Exception {
        PreviewResource previews = new PreviewResource(new Contacts(), new AudienceBuilder());
        int port = Ops.serve(Executors.newFixedThreadPool(6, Ops.named("web")), previews::preview);
        Ops.every("marketer", 80, () -> Ops.get(port, Ops.incident ? "megastore" : "bakery"));
        Ops.every("small-tenant", 200, () -> Ops.get(port, "florist"));
        Ops.every("config-checksum", 1000, () -> MessageDigest.getInstance("SHA-256").digest(new byte[200_000]));
        Ops.run();
    }
}

class Contacts {
    List<String> subscribers(String tenant) { return load(tenant, 1); }
    List<String> optOuts(String tenant) { return load(tenant, 3); }
    private List<String> load(String tenant, int step) {
        int size = tenant.equals("megastore") ? 12_000 : 60;
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < size; i += step) rows.add("customer" + (100_000 + i) + "@" + tenant + ".example");
        return rows;
    }
}

class PreviewResource {
    private final Contacts contacts;
    private final AudienceBuilder builder;
    PreviewResource(Contacts contacts, AudienceBuilder builder) { this.contacts = contacts; this.builder = builder; }
    String preview(String tenant) {
        return "recipients=" + builder.build(contacts.subscribers(tenant), contacts.optOuts(tenant)).size();
    }
}

class AudienceBuilder {
    List<String> build(List<String> subscribers, List<String> optOuts) {
        List<String> audience = dropSuppressed(new ArrayList<>(new LinkedHashSet<>(subscribers)), optOuts);
        Collections.sort(audience);
        return audience;
    }
    List<String> dropSuppressed(List<String> recipients, List<String> optOuts) {
        List<String> kept = new ArrayList<>();
        recipients:
        for (String recipient : recipients) {
            for (String optOut : optOuts) {
                if (Emails.same(recipient, optOut)) continue recipients;
            }
            kept.add(recipient);
        }
        return kept;
    }
}

final class Emails {
    static boolean same(String a, String b) { return a.trim().equalsIgnoreCase(b.trim()); }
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
