package com.gateway;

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
import java.util.regex.Pattern;

/** An HTTP server on Netty. Its arguments are its port and a backend's address. /fault?NAME switches a fault on. */
public class Gateway extends SimpleChannelInboundHandler<FullHttpRequest> {
    static volatile String fault = "";
    static String backend;

    public static void main(String[] args) throws Exception {
        backend = args[1];
        new ServerBootstrap()
            .group(new NioEventLoopGroup(1), new NioEventLoopGroup(2))
            .channel(NioServerSocketChannel.class)
            .childHandler(new ChannelInitializer<Channel>() {
                @Override
                protected void initChannel(Channel channel) {
                    channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 16), new Gateway());
                }
            })
            .bind(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]))
            .sync();
        System.out.println("ready");
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) throws Exception {
        String uri = request.uri();
        if (uri.startsWith("/fault?")) fault = uri.substring(7);
        if (fault.equals("blocking-call") && uri.startsWith("/pay")) Tokens.verifyRemotely();
        if (fault.equals("regex") && uri.startsWith("/search")) Filters.isSafe("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!");
        if (fault.equals("exceptions")) for (int i = 0; i < 8; i++) Filters.parseLimit(uri);
        if (fault.equals("heap-leak")) Sessions.remember(uri);
        byte[] body = Routes.describe(uri).getBytes("UTF-8");
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
        HttpUtil.setContentLength(response, body.length);
        context.writeAndFlush(response);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}

class Routes {
    static String describe(String uri) {
        Map<String, byte[]> headers = new TreeMap<>();
        for (int i = 0; i < 100; i++) headers.put(uri + i, new byte[2000]);
        return headers.keySet().iterator().next();
    }
}

class Tokens {
    static void verifyRemotely() throws IOException {
        try (InputStream in = new URL(Gateway.backend).openConnection(Proxy.NO_PROXY).getInputStream()) {
            while (in.read() >= 0) continue;
        }
    }
}

class Filters {
    static final Pattern WORDS = Pattern.compile("(.*a){5}b");

    static boolean isSafe(String query) {
        boolean safe = true;
        for (int i = 0; i < 12; i++) safe &= !WORDS.matcher(query).matches();
        return safe;
    }

    static int parseLimit(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException absent) {
            return 10;
        }
    }
}

class Sessions {
    static final Queue<long[]> ALL = new ConcurrentLinkedQueue<>();

    static void remember(String uri) {
        ALL.add(new long[8000]);
    }
}
