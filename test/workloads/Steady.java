import java.io.*;
import java.util.*;
import java.util.stream.*;

/**
 * Work of an even pace, to measure throughput by: strings, maps and sorting, on all processors.
 * For each number of milliseconds on its standard input it works that long, and prints how much it got done.
 */
public class Steady {
    static volatile Object sink;

    static void order(Random random) {
        Map<String, Integer> totals = new HashMap<>();
        for (int i = 0; i < 200; i++) totals.merge("item-" + random.nextInt(80), i, Integer::sum);
        sink = totals.entrySet().stream().sorted(Map.Entry.comparingByValue()).map(Object::toString)
            .collect(Collectors.joining(","));
    }

    static long ordersUntil(long end) {
        Random random = new Random(1);
        long done = 0;
        for (; System.nanoTime() < end; done++) order(random);
        return done;
    }

    public static void main(String[] args) throws IOException {
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; System.out.println("ok")) {
            long end = System.nanoTime() + Long.parseLong(line) * 1_000_000;
            int threads = Runtime.getRuntime().availableProcessors();
            System.out.println(IntStream.range(0, threads).parallel().mapToLong(i -> ordersUntil(end)).sum());
        }
    }
}
