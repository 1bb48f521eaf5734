// Fault in TokenVerifier.introspect. Clients switch to opaque tokens, which are checked by a blocking HTTP call
// on the Netty event loop, so every connection stalls.
package com.acme.edge;

import com.sun.net.httpserver.HttpServer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class EdgeGateway {
    public static void main(String[] args) throws Exception {
        int idp = Ops.serve(Executors.newFixedThreadPool(4, Ops.named("mock-idp")), q -> { Ops.pause(250); return "active"; });
        TokenVerifier verifier = new TokenVerifier(new RestClient(idp));
        Channel server = new ServerBootstrap().group(new NioEventLoopGroup(1), new NioEventLoopGroup(2))
                .channel(NioServerSocketChannel.class).childHandler(new ChannelInitializer<Channel>() {
                    @Override protected void initChannel(Channel ch) {
                        ch.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(8192), new RouteHandler(verifier));
                    }
                }).bind("127.0.0.1", 0).sync().channel();
        int port = ((InetSocketAddress) server.localAddress()).getPort();
        for (int i = 0; i < 8; i++) {
            boolean migrated = i < 6;
            Ops.every("app" + i, 400, () -> Ops.get(port, (migrated && Ops.incident ? "opaque." : "jwt.") + System.nanoTime()));
        }
        Ops.every("jwks-refresh", 3000, () -> Ops.get(idp, "keys"));
        Ops.run();
    }
}

class RouteHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    private final TokenVerifier verifier;
    RouteHandler(TokenVerifier verifier) { this.verifier = verifier; }
    @Override protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
        boolean allowed = verifier.verify(new QueryStringDecoder(request.uri()).rawQuery());
        var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1,
                allowed ? HttpResponseStatus.OK : HttpResponseStatus.UNAUTHORIZED, Unpooled.wrappedBuffer(new byte[] {'-'}));
        HttpUtil.setContentLength(response, 1);
        ctx.writeAndFlush(response);
    }
    @Override public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) { ctx.close(); }
}

class TokenVerifier {
    private final RestClient idp;
    TokenVerifier(RestClient idp) { this.idp = idp; }
    boolean verify(String token) { return token.startsWith("jwt.") ? token.length() > 8 : introspect(token); }
    private boolean introspect(String token) { return "active".equals(idp.fetch("token=" + token)); }
}

record RestClient(int port) {
    String fetch(String query) {
        try { return Ops.get(port, query); } catch (IOException e) { throw new UncheckedIOException(e); }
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
