/** Sleeps and exits. Usage: java Brief MILLISECONDS STATUS. With status 0 it returns from main. */
public class Brief {
    public static void main(String[] args) throws InterruptedException {
        Thread.sleep(Long.parseLong(args[0]));
        int status = Integer.parseInt(args[1]);
        if (status != 0) System.exit(status);
    }
}
