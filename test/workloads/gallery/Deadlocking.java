import java.util.concurrent.CyclicBarrier;

/** Two transfers lock two accounts in opposite orders. */
class Deadlocking implements Gallery.Work {
    static class Account {}

    final CyclicBarrier bothHoldOne = new CyclicBarrier(2);

    public void run() {
        Account first = new Account(), second = new Account();
        Gallery.start("payout", () -> transfer(first, second));
        Gallery.start("refund", () -> transfer(second, first));
    }

    void transfer(Account from, Account to) throws Exception {
        synchronized (from) {
            bothHoldOne.await();
            synchronized (to) {
                Gallery.sink++;
            }
        }
    }
}
