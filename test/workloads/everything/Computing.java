import java.util.*;

/** Samples, compilations and deoptimisations, and the methods that are timed and traced. */
class Computing {
    interface Shape { double area(); }

    static class Square implements Shape {
        public double area() { return 4; }
    }

    static class Circle implements Shape {
        public double area() { return Math.PI; }
    }

    static void run() throws InterruptedException {
        for (int round = 0; round < 20; round++) {
            // The last rounds break what the compiler has assumed from the first.
            boolean surprise = round >= 17;
            Everything.sink = measure(surprise ? new Circle() : new Square(), surprise ? -1 : 1);
            Everything.sink = countPrimes(60_000);
            Everything.sink = sort(round);
            if (round % 4 == 0) audit();
            Thread.sleep(70);
        }
    }

    static void audit() {
        Everything.sink = countPrimes(1000);
    }

    static double measure(Shape shape, int sign) {
        double total = 0;
        for (int i = 0; i < 200_000; i++) total += area(shape) + weight(sign * i);
        return total;
    }

    static double area(Shape shape) {
        return shape.area();
    }

    static double weight(int number) {
        return number < 0 ? Math.cbrt(number) : number % 7;
    }

    static int countPrimes(int limit) {
        int count = 0;
        for (int n = 2; n < limit; n++) if (isPrime(n)) count++;
        return count;
    }

    static boolean isPrime(int n) {
        for (int divisor = 2; divisor * divisor <= n; divisor++) if (n % divisor == 0) return false;
        return true;
    }

    static int[] sort(long seed) {
        int[] numbers = new Random(seed).ints(20_000).toArray();
        Arrays.sort(numbers);
        return numbers;
    }
}
