import java.io.*;
import java.net.*;
import java.nio.file.*;

/** Loopback sockets and files. Threads that block in them also give native method samples. */
class InputOutput {
    static void sockets() throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
             Socket client = new Socket(loopback, server.getLocalPort())) {
            Thread echo = Everything.start("echo-server", () -> echo(server));
            DataInputStream in = new DataInputStream(client.getInputStream());
            for (int i = 1; i <= 50; i++) {
                byte[] message = new byte[40 * i];
                client.getOutputStream().write(message);
                in.readFully(message);
            }
            client.shutdownOutput();
            echo.join();
        }
    }

    static void echo(ServerSocket server) throws Exception {
        try (Socket socket = server.accept()) {
            byte[] buffer = new byte[4096];
            for (int n; (n = socket.getInputStream().read(buffer)) > 0; ) {
                Thread.sleep(35);
                socket.getOutputStream().write(buffer, 0, n);
            }
        }
    }

    static void files(Path folder) throws Exception {
        copy(folder.resolve("journal.log").toFile(), 12, 4096);
        copy(folder.resolve("index.dat").toFile(), 5, 100);
    }

    static void copy(File file, int blocks, int size) throws Exception {
        byte[] block = new byte[size];
        try (OutputStream out = new FileOutputStream(file);
             RandomAccessFile in = new RandomAccessFile(file, "r")) {
            for (int i = 0; i < blocks; i++) {
                out.write(block);
                in.readFully(block);
                Thread.sleep(40);
            }
        }
        Files.delete(file.toPath());
    }
}
