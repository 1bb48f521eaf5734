import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Makes classes that are never unloaded, and runs each. Its options say what runs out first. */
class Generating implements Gallery.Work {
    public static class Mapper implements IntUnaryOperator {
        public int applyAsInt(int value) {
            return (value + ":" + value / 3 + ":" + new StringBuilder().append(value).reverse()).length();
        }
    }

    final List<Object> mappers = new ArrayList<>();

    public void run() throws Exception {
        byte[] bytes = Gallery.Copier.bytesOf(Mapper.class);
        try {
            for (int i = 0; i < 6000; i++) generate(bytes);
        } catch (OutOfMemoryError | BootstrapMethodError full) {
            // The service limps on.
        }
        Gallery.kept = mappers;
    }

    void generate(byte[] bytes) throws Exception {
        Object copy = new Gallery.Copier().copy(bytes).getConstructor().newInstance();
        mappers.add(copy);
        for (int i = 0; i < 400; i++) Gallery.sink += ((IntUnaryOperator) copy).applyAsInt(i);
    }
}
