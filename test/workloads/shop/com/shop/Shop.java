package com.shop;

import com.zaxxer.hikari.*;
import jakarta.servlet.*;
import jakarta.servlet.annotation.*;
import jakarta.servlet.http.*;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.concurrent.*;

/**
 * A web application for Tomcat, with a pool of four connections to the database at shop.database, and a payment
 * service at shop.payments. /fault?NAME switches a fault on.
 */
@WebServlet(urlPatterns = "/*", loadOnStartup = 1)
public class Shop extends HttpServlet {
    static HikariDataSource pool;
    static volatile String fault = "";

    @Override
    public void init() {
        HikariConfig config = new HikariConfig();
        config.setDriverClassName("org.postgresql.Driver");
        config.setJdbcUrl(System.getProperty("shop.database"));
        config.setUsername("shop");
        config.setMaximumPoolSize(4);
        config.setConnectionTimeout(120_000);
        pool = new HikariDataSource(config);
        System.out.println("ready");
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        try {
            Object reply;
            switch (request.getPathInfo()) {
                case "/checkout": reply = OrderDao.place(1); break;
                case "/search": reply = Search.find(request.getQueryString()); break;
                case "/pay": reply = Payments.charge(); break;
                case "/stock": reply = Stock.level(); break;
                case "/fault": reply = fault = request.getQueryString(); break;
                default: reply = ProductDao.find(1);
            }
            AuditTrail.record(request.getPathInfo(), reply);
            response.getWriter().print(Templates.render(reply));
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }
}

/** The helper through which all waits for the pool go. */
class Database {
    static Connection connect() throws SQLException {
        return Shop.pool.getConnection();
    }
}

class ProductDao {
    static String find(int id) throws SQLException {
        try (Connection connection = Database.connect();
             PreparedStatement select = connection.prepareStatement("select name from product where id = ?")) {
            select.setInt(1, id);
            try (ResultSet rows = select.executeQuery()) {
                return rows.next() ? rows.getString(1) : "";
            }
        }
    }
}

class OrderDao {
    static int place(int product) throws SQLException {
        if (Shop.fault.equals("connection-leak") && Database.connect() != null) return 0;
        try (Connection connection = Database.connect();
             PreparedStatement insert = connection.prepareStatement("insert into orders(product) values (?)")) {
            insert.setInt(1, product);
            return insert.executeUpdate();
        }
    }
}

class Search {
    static final List<String> WORDS = new ArrayList<>();

    static {
        for (int i = 0; i < 4000; i++) WORDS.add("widget-" + i);
    }

    static long find(String ending) {
        long found = WORDS.stream().filter(word -> word.endsWith(ending)).count();
        return Shop.fault.equals("slow-search") ? found + related() : found;
    }

    static int related() {
        List<String> seen = new ArrayList<>();
        for (String word : WORDS) if (!seen.contains(word)) seen.add(word);
        return seen.size();
    }
}

class Payments {
    static String charge() {
        for (int attempt = 0; attempt < 10; attempt++) {
            try {
                return post();
            } catch (IOException refused) {
                // It tries again at once.
            }
        }
        return "failed";
    }

    static String post() throws IOException {
        HttpURLConnection call = (HttpURLConnection) new URL(System.getProperty("shop.payments")).openConnection(Proxy.NO_PROXY);
        try (InputStream in = call.getInputStream()) {
            return new String(in.readAllBytes());
        }
    }
}

class Stock {
    static int level;

    static synchronized int level() throws IOException {
        if (Shop.fault.equals("slow-under-lock")) recount();
        if (Shop.fault.equals("name-lookup")) findWarehouse();
        return level;
    }

    static void recount() {
        java.util.concurrent.locks.LockSupport.parkNanos(150_000_000);
        level++;
    }

    static void findWarehouse() throws IOException {
        InetAddress.getByName("warehouse.test");
    }
}

class AuditTrail {
    static final Map<UUID, String> BY_REQUEST = new ConcurrentHashMap<>();

    static void record(String path, Object reply) {
        if (Shop.fault.equals("heap-leak")) BY_REQUEST.put(UUID.randomUUID(), (path + reply).repeat(6000));
    }
}

class Templates {
    static final Queue<Closeable> OPEN = new ConcurrentLinkedQueue<>();

    static String render(Object reply) throws IOException {
        if (Shop.fault.equals("descriptor-leak") && ThreadLocalRandom.current().nextInt(8) == 0) load();
        // Most of what a request allocates is this, and none of it stays.
        return (reply + "<p></p>").repeat(20_000).substring(0, reply.toString().length());
    }

    static void load() throws IOException {
        OPEN.add(Files.newInputStream(Paths.get(System.getProperty("catalina.base"), "conf", "server.xml")));
    }
}
