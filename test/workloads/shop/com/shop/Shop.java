package com.shop;

import com.zaxxer.hikari.*;
import jakarta.servlet.*;
import jakarta.servlet.annotation.*;
import jakarta.servlet.http.*;
import java.io.IOException;
import java.sql.*;

/** A web application for Tomcat, with a pool of four connections to the database at shop.database. */
@WebServlet(urlPatterns = "/*", loadOnStartup = 1)
public class Shop extends HttpServlet {
    static HikariDataSource pool;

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
            response.getWriter().print(request.getPathInfo().equals("/checkout") ? OrderDao.place(1) : ProductDao.find(1));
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
        try (Connection connection = Database.connect();
             PreparedStatement insert = connection.prepareStatement("insert into orders(product) values (?)")) {
            insert.setInt(1, product);
            return insert.executeUpdate();
        }
    }
}
