import java.io.*;
import java.lang.instrument.*;
import java.nio.file.*;
import java.util.*;

/** Class loaders, class redefinition and a native library that does not load. */
class Loading {
    static final List<Class<?>> kept = new ArrayList<>();

    static class Plugin {}

    static class Patient {}

    static class PluginLoader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    static class ScriptLoader extends PluginLoader {}

    static void run(Path folder) throws Exception {
        byte[] plugin = codeOf(Plugin.class);
        for (PluginLoader loader : Arrays.asList(new PluginLoader(), new PluginLoader(), new ScriptLoader())) {
            kept.add(loader.define(plugin));
        }
        Thread.sleep(200);
        Instrumentation instrumentation = Agent.instrumentation;
        instrumentation.redefineClasses(new ClassDefinition(Patient.class, codeOf(Patient.class)));
        Thread.sleep(200);
        instrumentation.retransformClasses(Patient.class, Plugin.class);
        loadBrokenLibrary(folder.resolve("libbroken.so"));
    }

    /** The file must exist, or the JVM does not even try it. */
    static void loadBrokenLibrary(Path file) throws IOException {
        Files.write(file, new byte[0]);
        try { System.load(file.toAbsolutePath().toString()); } catch (UnsatisfiedLinkError expected) { }
        Files.delete(file);
    }

    static byte[] codeOf(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream(type.getName() + ".class")) {
            ByteArrayOutputStream code = new ByteArrayOutputStream();
            for (int next; (next = in.read()) >= 0; ) code.write(next);
            return code.toByteArray();
        }
    }
}
