import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Healthy: four workers that compute, allocate, share a bounded cache, call a server, log and fail at times. */
class Serving implements Gallery.Work {
    final Map<Long, String> cache = new LinkedHashMap<>() {
        protected boolean removeEldestEntry(Map.Entry<Long, String> eldest) {
            return size() > 2000;
        }
    };

    public void run() throws Exception {
        ServerSocket server = new ServerSocket(0, 4, InetAddress.getLoopbackAddress());
        for (int i = 0; i < 4; i++) {
            Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
            Socket served = server.accept();
            Gallery.repeat("backend-" + i, 0, () -> served.getOutputStream().write(served.getInputStream().read()));
            Gallery.repeat("worker-" + i, 20, () -> serve(client));
        }
    }

    void serve(Socket backend) throws Exception {
        long request = System.nanoTime();
        TreeMap<Long, String> basket = new TreeMap<>();
        for (long i = 0; i < 2000; i++) basket.put(i * 7919 % 10_007, Long.toString(i));
        synchronized (cache) {
            cache.put(request, basket.firstEntry().toString());
        }
        backend.getOutputStream().write(1);
        backend.getInputStream().read();
        if (request % 7 == 0) Files.writeString(Paths.get("last.log"), "valid: " + Throwing.isNumber("?"));
    }
}
