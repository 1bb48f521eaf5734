import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Takes nearly all of 32 MB of direct buffers, and gives none back. */
class Buffering implements Gallery.Work {
    public void run() {
        List<ByteBuffer> pool = new ArrayList<>();
        for (int i = 0; i < 30; i++) pool.add(ByteBuffer.allocateDirect(1 << 20));
        Gallery.kept = pool;
    }
}
