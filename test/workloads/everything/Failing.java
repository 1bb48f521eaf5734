/** Exceptions and errors, spread over time so that the periodic statistics see them. */
class Failing {
    static void run() throws InterruptedException {
        for (int i = 0; i < 24; i++) {
            try { Integer.parseInt("twelve"); } catch (NumberFormatException expected) { }
            if (i % 2 == 0) try { refuse(i); } catch (IllegalStateException expected) { }
            if (i % 8 == 0) try { giveUp(); } catch (AssertionError expected) { }
            Thread.sleep(70);
        }
    }

    static void refuse(int attempt) {
        throw new IllegalStateException(attempt % 3 == 0 ? null : "not yet open");
    }

    static void giveUp() {
        throw new AssertionError("the books do not balance");
    }
}
