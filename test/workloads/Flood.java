/**
 * Throws exceptions from a shallow stack as fast as it can, each of which becomes a small event.
 * Usage: java Flood COUNT MESSAGES, where MESSAGES is the number of different messages.
 */
public class Flood {
    static class Refusal extends Exception {
        Refusal(String message) { super(message); }
        @Override public Throwable fillInStackTrace() { return this; }
    }

    static class Timeout extends Refusal {
        Timeout(String message) { super(message); }
    }

    static volatile Object sink;

    static void refuse(String message) { sink = new Refusal(message); }

    static void expire(String message) { sink = new Timeout(message); }

    public static void main(String[] args) {
        String[] messages = new String[Integer.parseInt(args[1])];
        for (int i = 0; i < messages.length; i++) messages[i] = "order " + i + " was not accepted";
        java.util.Random random = new java.util.Random(1);
        for (long left = Long.parseLong(args[0]); left > 0; left--) {
            String message = messages[random.nextInt(messages.length)];
            if (random.nextInt(3) == 0) expire(message); else refuse(message);
        }
    }
}
