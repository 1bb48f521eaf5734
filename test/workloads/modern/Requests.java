import java.util.*;
import jdk.jfr.*;

/** Events within contextual ones, odd values, and a leak with a path to its root. Needs JDK 25. */
public class Requests {
    static final LinkedList<Object[]> leak = new LinkedList<>();
    static volatile Object garbage;

    @Name("test.Request") @Category({"Web Shop", "Orders"}) @Description("A \"request\"")
    static class Request extends Event {
        @Contextual String trace;
        @Contextual int attempt;
        String body = "<a href='x'>&\"/\\\t\u00fc\n";
    }

    @Name("test.Numbers") @Category("Web Shop")
    static class Numbers extends Event {
        boolean aBoolean; byte aByte; char aChar = 'x'; short aShort; int anInt; long aLong;
        float aFloat; double aDouble;
        @Unsigned byte unsignedByte;
        @Unsigned int unsignedInt;
        @Unsigned long unsignedLong;
        @Percentage float share;
        @Frequency double hertz;
        @DataAmount(DataAmount.BITS) long bits;
        @DataAmount @Frequency long rate;
        @MemoryAddress long address;
        @Timespan long nanos;
        @Timespan(Timespan.SECONDS) int seconds;
        @Timestamp long moment;
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        long[] edges = {0, 1, -1, 60_000, Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, 3_600_000_000_000L};
        double[] reals = {0, -0.0, 1e7, 1e-3, 9.99e-4, 1e23, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, Float.MIN_VALUE};
        Request outer = begin("outer", 1);
        for (int i = 0; i < 300; i++) {
            Request inner = i % 3 == 0 ? begin("inner " + i, i) : null;
            numbers(i < edges.length ? edges[i] : random.nextLong() >> 14 + random.nextInt(50),
                    i < reals.length ? reals[i] : random.nextGaussian() * Math.pow(10, random.nextInt(24) - 12));
            if (inner != null) inner.commit();
            if (i == 200) outer.commit();
        }
        for (int i = 0; i < 2000; i++) {
            // A short list, since JSON spells out the path to each object in full.
            if (i % 200 == 0) leak.add(new Object[200]);
            leak.getLast()[i % 200] = new byte[10_000];
            garbage = new long[2_000 + i];
        }
        System.gc();
    }

    static Request begin(String trace, int attempt) {
        Request request = new Request();
        request.trace = trace;
        request.attempt = attempt;
        request.begin();
        return request;
    }

    static void numbers(long whole, double real) {
        Numbers n = new Numbers();
        n.aBoolean = whole > 0;
        n.aByte = n.unsignedByte = (byte) whole;
        n.aShort = (short) whole;
        n.anInt = n.unsignedInt = (int) whole;
        n.seconds = (int) whole / 4;
        n.aLong = n.unsignedLong = n.bits = n.rate = n.address = n.nanos = whole;
        n.moment = whole == Long.MAX_VALUE ? 0 : Math.abs(whole);
        n.aFloat = n.share = (float) real;
        n.aDouble = n.hertz = real;
        n.commit();
    }
}
