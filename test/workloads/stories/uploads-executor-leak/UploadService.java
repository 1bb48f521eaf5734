// Fault in ChunkedUpload.transfer. Each chunked upload makes its own lease-renewal scheduler and cancels the
// task but never shuts the scheduler down, leaking one thread per upload.
package com.acme.media;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.zip.CRC32;

public class UploadService {
    public static void main(String[] args) throws Exception {
        UploadResource uploads = new UploadResource(new BlobStore());
        int port = Ops.serve(Executors.newFixedThreadPool(8, Ops.named("http")), uploads::put);
        Ops.every("phone", 100, () -> Ops.get(port, "16"));
        Ops.every("desktop", 250, () -> Ops.get(port, Ops.incident ? "256" : "32"));
        Ops.every("usage-report", 2000, () -> uploads.store().written.sum());
        Ops.run();
    }
}

record UploadResource(BlobStore store) {
    String put(String kilobytes) {
        byte[] content = new byte[Integer.parseInt(kilobytes) * 1024];
        long checksum = content.length > ChunkedUpload.CHUNK
                ? new ChunkedUpload(store).transfer(content) : store.write(content, 0, content.length);
        return Long.toHexString(checksum);
    }
}

record ChunkedUpload(BlobStore store) {
    static final int CHUNK = 64 * 1024;
    long transfer(byte[] content) {
        ScheduledFuture<?> renewal = Schedulers.single().scheduleAtFixedRate(store::renewLease, 0, 5, TimeUnit.SECONDS);
        try {
            long checksum = 0;
            for (int at = 0; at < content.length; at += CHUNK) {
                checksum = checksum * 31 + store.write(content, at, Math.min(CHUNK, content.length - at));
            }
            return checksum;
        } finally {
            renewal.cancel(false);
        }
    }
}

final class Schedulers {
    /** Returns a new scheduler, which the caller must shut down. */
    static ScheduledExecutorService single() { return Executors.newScheduledThreadPool(1); }
}

class BlobStore {
    final LongAdder written = new LongAdder();
    private final AtomicLong leaseEnd = new AtomicLong();
    void renewLease() { leaseEnd.set(System.currentTimeMillis() + 15_000); }
    long write(byte[] data, int from, int length) {
        CRC32 crc = new CRC32();
        crc.update(data, from, length);
        written.add(length);
        Ops.pause(2);
        return crc.getValue();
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
