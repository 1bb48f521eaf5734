import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Three threads call a server that takes 400 ms for each answer. */
class SlowHost implements Gallery.Work {
    public void run() throws Exception {
        Socket[] clients = new Socket[3], accepted = new Socket[3];
        // Briefly, since a port that the agent sees listening makes it a server of this JVM.
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 3; i++) {
                clients[i] = new Socket(server.getInetAddress(), server.getLocalPort());
                accepted[i] = server.accept();
            }
        }
        for (int i = 0; i < 3; i++) {
            Socket client = clients[i], served = accepted[i];
            Gallery.repeat("database-" + i, 0, () -> {
                int query = served.getInputStream().read(new byte[1]);
                Thread.sleep(400);
                served.getOutputStream().write(query);
            });
            Gallery.repeat("caller-" + i, 1, () -> query(client));
        }
    }

    static void query(Socket client) throws Exception {
        client.getOutputStream().write(1);
        client.getInputStream().read(new byte[1]);
    }
}
