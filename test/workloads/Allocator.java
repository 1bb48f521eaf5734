import java.io.*;
import java.util.*;
import java.util.concurrent.*;

/** Each line of input, "THREAD MEGABYTES [array]", makes that thread allocate so much. */
public class Allocator {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        Map<String, ExecutorService> threads = new HashMap<>();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line; (line = in.readLine()) != null; System.out.println("ok")) {
            String[] words = line.split(" ");
            int megabytes = Integer.parseInt(words[1]);
            threads.computeIfAbsent(words[0], name -> Executors.newSingleThreadExecutor(task -> new Thread(task, name)))
                .submit(words.length > 2 ? () -> array(megabytes) : (Runnable) () -> trickle(megabytes)).get();
        }
    }

    static void array(int megabytes) { sink = new byte[megabytes << 20]; }

    static void trickle(int megabytes) { for (int i = 0; i < megabytes << 10; i++) sink = new byte[1008]; }
}
