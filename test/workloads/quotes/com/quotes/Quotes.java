package com.quotes;

import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/**
 * An HTTP server with a virtual thread for each request. Its arguments are its port and a backend's address.
 * /fault?NAME switches a fault on.
 */
public class Quotes {
    static volatile String fault = "";
    static URI backend;

    public static void main(String[] args) throws Exception {
        backend = URI.create(args[1]);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])), 200);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", Quotes::handle);
        server.start();
        System.out.println("ready");
    }

    static void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                case "/fault" -> fault = exchange.getRequestURI().getQuery();
                case "/pay" -> Rates.fetch();
                case "/stock" -> Book.price();
                case "/checkout" -> Exports.run();
                default -> Thread.sleep(2);
            }
            exchange.sendResponseHeaders(200, -1);
        } catch (InterruptedException unexpected) {
            throw new IOException(unexpected);
        }
    }
}

class Rates {
    static final HttpClient CLIENT = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).version(HttpClient.Version.HTTP_1_1).build();

    static void fetch() throws IOException, InterruptedException {
        CLIENT.send(HttpRequest.newBuilder(Quotes.backend).build(), HttpResponse.BodyHandlers.discarding());
    }
}

class Book {
    static final Lock LOCK = new ReentrantLock();

    static void price() throws InterruptedException {
        LOCK.lock();
        try {
            if (Quotes.fault.equals("lock")) rebalance();
        } finally {
            LOCK.unlock();
        }
        if (Quotes.fault.equals("pinned")) Holidays.check();
    }

    static void rebalance() throws InterruptedException {
        Thread.sleep(200);
    }
}

/** A class's initialiser pins its thread, and those that wait for it. */
class Holidays {
    static {
        download();
    }

    static void download() {
        LockSupport.parkNanos(600_000_000_000L);
    }

    static void check() {}
}

class Exports {
    static final Semaphore SLOTS = new Semaphore(2);

    static void run() throws InterruptedException {
        SLOTS.acquire();
        try {
            if (Quotes.fault.equals("permits")) upload();
        } finally {
            SLOTS.release();
        }
    }

    static void upload() throws InterruptedException {
        Thread.sleep(3000);
    }
}
