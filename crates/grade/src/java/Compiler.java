import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import javax.tools.StandardLocation;

/**
 * Compiles what lies in its working folder, once for each line that is typed. The job is in a file
 * there: a word that says what to do, and then its arguments, with a NUL between them.
 */
public final class Compiler {
    private static final Path JOB = Path.of(".gradeline-job");
    private static final List<String> CLASS_PATH = List.of("-cp", "-classpath", "--class-path");
    /** javac runs the code that these name, if it finds them on the class path. */
    private static final List<String> SERVICES = List.of(
            "META-INF/services/javax.annotation.processing.Processor",
            "META-INF/services/com.sun.source.util.Plugin");

    public static void main(String[] arguments) throws Exception {
        PrintStream screen = System.out;
        while (System.in.read() >= 0) {
            List<String> job = List.of(Files.readString(JOB).split("\0"));
            Files.delete(JOB);
            List<String> rest = job.subList(1, job.size());
            screen.println((job.get(0).equals("javac") ? javac(rest) : suite(rest)) ? "done" : "refused");
        }
    }

    private static boolean javac(List<String> given) throws Exception {
        String classPath = ".";
        for (int at = 1; at < given.size(); at++) {
            if (CLASS_PATH.contains(given.get(at - 1))) classPath = given.get(at);
        }
        if (offersCode(classPath)) return false;
        // Left alone, it would take this JVM's class path, and not the working folder.
        var all = new ArrayList<>(List.of("-proc:none", "-cp", classPath));
        all.addAll(given);
        var said = new PrintWriter(new StringWriter());
        return ToolProvider.findFirst("javac").orElseThrow().run(said, said, all.toArray(new String[0])) == 0;
    }

    /** Looks as javac does, so also in the jars that other jars name. */
    private static boolean offersCode(String classPath) throws Exception {
        try (var files = javax.tools.ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null)) {
            files.handleOption("--class-path", List.of(classPath).iterator());
            try (var loader = (URLClassLoader) files.getClassLoader(StandardLocation.CLASS_PATH)) {
                return SERVICES.stream().anyMatch(it -> loader.findResource(it) != null);
            }
        }
    }

    /** That class is there only if this JVM was started with a suite's class path. */
    private static boolean suite(List<String> plan) throws Exception {
        Class.forName("gradeline.Build").getMethod("compile", List.class).invoke(null, plan);
        return true;
    }
}
