import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/** The benchmark's peer of examples/histogram.cpp. */
public class Histogram {
    public static void main(String[] args) throws Exception {
        // The JDK shares the objects of its methods, which spares a name for each sample.
        Map<RecordedMethod, Long> byObject = new IdentityHashMap<>();
        try (RecordingFile file = new RecordingFile(Path.of(args[0]))) {
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                if (!event.getEventType().getName().equals("jdk.ExecutionSample")) continue;
                RecordedStackTrace stack = event.getStackTrace();
                if (stack != null) byObject.merge(stack.getFrames().get(0).getMethod(), 1L, Long::sum);
            }
        }
        Map<String, Long> counts = new HashMap<>();
        byObject.forEach((method, count) -> counts.merge(
                method.getType().getName() + "." + method.getName() + method.getDescriptor(), count, Long::sum));
        Comparator<Map.Entry<String, Long>> byCount = Map.Entry.comparingByValue();
        counts.entrySet().stream()
                .sorted(byCount.thenComparing(Map.Entry.comparingByKey()).reversed())
                .limit(10)
                .forEach(row -> System.out.println(row.getValue() + " " + row.getKey()));
    }
}
