import java.io.FileOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Paths;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Records, to the file that its argument names, what must not be shared. */
public class Secrets {
    @Name("shop.Login")
    static class Login extends Event {
        String userName;
        String note;
        long account;
    }

    static class AcmeMerger {
        static void plan(AcmeMerger[] all) {
            login("carol", "planned", 1);
        }
    }

    static void login(String user, String note, long account) {
        Login event = new Login();
        event.userName = user;
        event.note = note;
        event.account = account;
        event.commit();
    }

    static void inThread(String name, Runnable work) throws InterruptedException {
        Thread thread = new Thread(work, name);
        thread.start();
        thread.join();
    }

    static void talkAndWrite(String folder) throws Exception {
        InetAddress host = InetAddress.getByAddress("vault.acme.test", new byte[] {127, 0, 0, 1});
        try (ServerSocket server = new ServerSocket(0, 1, host);
                Socket client = new Socket(host, server.getLocalPort())) {
            for (int i = 0; i < 3; i++) client.getOutputStream().write(i);
        }
        try (FileOutputStream out = new FileOutputStream(folder + "/pay roll.csv")) {
            out.write(1);
        }
        new Error("mallory cannot reach vault.acme.test or 10.9.8.7 for " + folder + "/pay roll.csv");
        new Error("see jdbc:postgresql://dave:url-hunter2@db.acme.test/ledger?ssl=true");
    }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            for (String name : ("InitialSystemProperty InitialEnvironmentVariable JVMInformation ThreadDump "
                    + "SocketWrite FileWrite JavaErrorThrow").split(" ")) {
                recording.enable("jdk." + name).withoutThreshold().withStackTrace().with("period", "everyChunk");
            }
            recording.start();
            // The JVM pools a string of this length once it has seen it, and spells out the others.
            for (int i = 0; i < 5; i++) login("mallory", "card 4111111111111111", 987654321987654321L);
            login("mallory", "caf\u00e9-geheim", 2);
            inThread("\u79d8\u5bc6-thread", () -> login("carol", "\u79d8\u5bc6-wide", 3));
            inThread("tenant-globex", () -> AcmeMerger.plan(null));
            talkAndWrite(Paths.get(args[0]).getParent().toString());
            // A second chunk.
            try (Recording other = new Recording()) {
                other.start();
                login("mallory", "card 4111111111111111", 4);
            }
            recording.dump(Paths.get(args[0]));
        }
    }
}
