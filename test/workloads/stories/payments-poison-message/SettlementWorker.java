// Fault in SettlementConsumer.deliver. A message with an unknown currency fails to parse and is put back at the
// head of the queue with no limit or delay, causing an exception storm that blocks the partition.
package com.acme.payments;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class SettlementWorker {
    public static void main(String[] args) throws Exception {
        BlockingDeque<String> partition = new LinkedBlockingDeque<>(10_000);
        Books books = new Books();
        Ops.named("settlement-consumer").newThread(new SettlementConsumer(partition, books)).start();
        AtomicLong ids = new AtomicLong();
        Ops.every("mock-broker", 40, () -> {
            long id = ids.incrementAndGet();
            String currency = Ops.incident && id % 10 == 0 ? "XCG" : "EUR";
            return partition.offer(Json.write(Map.of("id", id, "currency", currency, "cents", 100 + id % 900)));
        });
        Ops.every("lag-reporter", 1000, () -> Json.write(Map.of("lag", partition.size(), "totals", books.totals)));
        Ops.run();
    }
}

enum Unit { EUR, USD, GBP }

record Settlement(long id, Unit currency, long cents) {}

class Books {
    final Map<Unit, Long> totals = new ConcurrentHashMap<>();
    void post(Settlement s) { totals.merge(s.currency(), s.cents(), Long::sum); }
}

final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    static String write(Object value) throws IOException { return MAPPER.writeValueAsString(value); }
    static <T> T read(String text, Class<T> type) {
        try { return MAPPER.readValue(text, type); } catch (IOException e) { throw new UncheckedIOException(e); }
    }
}

class SettlementConsumer implements Runnable {
    private final BlockingDeque<String> partition;
    private final Books books;
    private final LongAdder redeliveries = new LongAdder();
    SettlementConsumer(BlockingDeque<String> partition, Books books) { this.partition = partition; this.books = books; }
    @Override public void run() {
        try {
            while (true) deliver(partition.takeFirst());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
    private void deliver(String message) {
        try {
            books.post(Json.read(message, Settlement.class));
        } catch (RuntimeException e) {
            redeliveries.increment();
            partition.offerFirst(message);
        }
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
}
