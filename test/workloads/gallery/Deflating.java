import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/** Never ends its deflaters, each of which holds memory outside the heap. */
class Deflating implements Gallery.Work {
    final List<Deflater> used = new ArrayList<>();

    public void run() {
        Gallery.repeat("compressor", 20, () -> {
            for (int i = 0; i < 8; i++) used.add(new Deflater());
        });
    }
}
