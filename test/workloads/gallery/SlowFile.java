import java.io.RandomAccessFile;

/** Reads a named pipe that gets a byte every 300 ms. */
class SlowFile implements Gallery.Work {
    public void run() throws Exception {
        new ProcessBuilder("mkfifo", "prices.dat").start().waitFor();
        RandomAccessFile file = new RandomAccessFile("prices.dat", "rw");
        Gallery.repeat("disk", 300, () -> file.write(1));
        Gallery.repeat("loader", 0, () -> load(file));
    }

    static void load(RandomAccessFile file) throws Exception {
        file.read();
    }
}
