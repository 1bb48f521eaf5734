/**
 * Sleeps and exits. Usage: java Brief MILLISECONDS STATUS [announce]. With status 0 it returns from
 * main. With announce it first prints the time.
 */
public class Brief {
    public static void main(String[] args) throws InterruptedException {
        Thread.sleep(Long.parseLong(args[0]));
        int status = Integer.parseInt(args[1]);
        if (args.length > 2) System.out.println(System.currentTimeMillis());
        if (status != 0) System.exit(status);
    }
}
