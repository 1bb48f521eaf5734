import java.lang.instrument.Instrumentation;

/** Lets Everything redefine classes, and is itself an agent to be listed. */
public class Agent {
    static volatile Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }
}
