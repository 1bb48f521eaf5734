// Fault in FrameDecoder.inflate. Devices start sending compressed frames, and each tiny frame gets a new buffer
// of the 8 MB protocol maximum, so humongous allocations keep G1 collecting.
package com.acme.telemetry;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.zip.*;

public class IngestService {
    public static void main(String[] args) throws Exception {
        BatchResource batches = new BatchResource(new FrameDecoder(), new DeviceIndex());
        int port = Ops.serve(Executors.newFixedThreadPool(4, Ops.named("ingest")), batches::post);
        Ops.every("fleet", 80, () -> Ops.get(port, Fleet.batch(Ops.incident)));
        Ops.every("index-stats", 2000, () -> batches.index().latest.size());
        Ops.run();
    }
}

final class Fleet {
    static String batch(boolean compressed) throws IOException {
        StringJoiner frames = new StringJoiner(",");
        ThreadLocalRandom random = ThreadLocalRandom.current();
        for (int i = 0; i < 30; i++) {
            var bytes = new ByteArrayOutputStream();
            try (OutputStream out = compressed ? new DeflaterOutputStream(bytes) : bytes) {
                out.write(("device" + random.nextInt(150_000) + "=" + random.nextInt(90)).getBytes("UTF-8"));
            }
            frames.add((compressed ? "z" : "p") + HexFormat.of().formatHex(bytes.toByteArray()));
        }
        return frames.toString();
    }
}

record BatchResource(FrameDecoder decoder, DeviceIndex index) {
    String post(String batch) throws Exception {
        for (String frame : batch.split(",")) index.update(decoder.decode(frame));
        return "accepted";
    }
}

class FrameDecoder {
    private static final int MAX_FRAME = 8 << 20;
    String decode(String frame) throws Exception {
        byte[] payload = HexFormat.of().parseHex(frame, 1, frame.length());
        return new String(frame.charAt(0) == 'z' ? inflate(payload) : payload, "UTF-8");
    }
    private byte[] inflate(byte[] payload) throws DataFormatException {
        try (Inflater inflater = new Inflater()) {
            inflater.setInput(payload);
            byte[] buffer = new byte[MAX_FRAME];
            return Arrays.copyOf(buffer, inflater.inflate(buffer));
        }
    }
}

class DeviceIndex {
    final Map<String, Integer> latest = new ConcurrentHashMap<>();
    DeviceIndex() { for (int i = 0; i < 150_000; i++) latest.put("device" + i, 0); }
    void update(String reading) {
        String[] parts = reading.split("=");
        latest.put(parts[0], Integer.valueOf(parts[1]));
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
