/** Eight threads each hold one monitor while they wait for something else. */
class Contending implements Gallery.Work {
    static class Ledger {
        synchronized void post() throws InterruptedException {
            Thread.sleep(30);
        }
    }

    public void run() {
        Ledger ledger = new Ledger();
        for (int i = 0; i < 8; i++) Gallery.repeat("teller-" + i, 5, ledger::post);
    }
}
