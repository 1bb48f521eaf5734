import java.util.ArrayList;
import java.util.List;

/** Keeps a little of each request for ever: under 1% of the heap a second. */
class Leaking implements Gallery.Work {
    final List<long[]> sessions = new ArrayList<>();

    public void run() {
        Gallery.repeat("requests", 10, () -> {
            for (int i = 0; i < 100; i++) Gallery.kept = new byte[1000];
            remember();
        });
    }

    void remember() {
        sessions.add(new long[1500]);
    }
}
