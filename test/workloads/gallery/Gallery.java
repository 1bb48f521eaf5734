/** Starts one program of the gallery, by its class name, when a line arrives on standard input. */
public class Gallery {
    interface Work {
        void run() throws Exception;
    }

    static volatile Object kept;
    static volatile long sink;

    public static void main(String[] args) throws Exception {
        Work program = (Work) Class.forName(args[0]).getDeclaredConstructor().newInstance();
        System.out.println("ready");
        System.in.read();
        program.run();
        Thread.sleep(Long.MAX_VALUE);
    }

    static void start(String name, Work work) {
        new Thread(() -> {
            try {
                work.run();
            } catch (Exception failure) {
                failure.printStackTrace();
            }
        }, name).start();
    }

    static void repeat(String name, long pauseMillis, Work work) {
        start(name, () -> {
            while (true) {
                work.run();
                if (pauseMillis > 0) Thread.sleep(pauseMillis);
            }
        });
    }

    /** Defines its own copy of one class. */
    static class Copier extends ClassLoader {
        static byte[] bytesOf(Class<?> original) throws java.io.IOException {
            return original.getResourceAsStream(original.getName() + ".class").readAllBytes();
        }

        Class<?> copy(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }
}
