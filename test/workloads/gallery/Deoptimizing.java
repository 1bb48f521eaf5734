import java.util.function.IntUnaryOperator;

/** Loads a rule anew, runs it until it is compiled, and then gives it input that it has not seen. */
class Deoptimizing implements Gallery.Work {
    public static class Discount implements IntUnaryOperator {
        public int applyAsInt(int amount) {
            return amount < 0 ? -amount * 3 : amount + 1;
        }
    }

    public void run() throws Exception {
        byte[] bytes = Gallery.Copier.bytesOf(Discount.class);
        Gallery.repeat("rules", 5, () -> {
            Object copy = new Gallery.Copier().copy(bytes).getConstructor().newInstance();
            for (int i = 20_000; i >= -1; i--) Gallery.sink += ((IntUnaryOperator) copy).applyAsInt(i);
        });
    }
}
