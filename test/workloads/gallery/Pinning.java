/** Virtual threads sleep in the initialiser of a class, which pins them on every JDK. */
class Pinning implements Gallery.Work {
    public static class Plugin {
        static {
            try {
                Thread.sleep(200);
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
        }
    }

    public void run() throws Exception {
        byte[] bytes = Gallery.Copier.bytesOf(Plugin.class);
        Gallery.repeat("dispatcher", 0, () -> {
            Class<?> copy = new Gallery.Copier().copy(bytes);
            Runnable load = () -> {
                try {
                    Class.forName(copy.getName(), true, copy.getClassLoader());
                } catch (ClassNotFoundException unexpected) {
                    throw new IllegalStateException(unexpected);
                }
            };
            // By reflection, since JDK 11 compiles this too.
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, load)).join();
        });
    }
}
