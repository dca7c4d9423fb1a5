package gradeline;

import com.sun.management.OperatingSystemMXBean;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** What the Java runners are asked, and what they tell. runner.rs describes both. */
public final class Events {
    static final Path CLASSES = Path.of(".gradeline-classes");
    /** The names of the test classes, one a line. */
    static final Path TEST_CLASSES = CLASSES.resolve("test-classes");

    private static final int MAX_TEXT = 4000;
    private static final ByteArrayOutputStream PRINTED = new ByteArrayOutputStream();
    private static final PrintStream SCREEN = new PrintStream(PRINTED, true, StandardCharsets.UTF_8);
    private static final Pattern TIMED_OUT = Pattern.compile(
            "(?:timed out after|exceeded timeout of) (\\d+) (ms|millisecond|second|minute)");
    private static long cpuAtBegin;
    private static FileOutputStream file;
    private static volatile String lacking;
    static String mode;
    static List<String> lines;

    /** Stands in the place of test code that does not compile with this program. */
    public static Error doesNotCompile(String why) {
        // Remembered, because a test may catch whatever is thrown.
        lacking = why;
        return new Error(why);
    }

    static List<String> readPlan() throws IOException {
        return List.of(new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n"));
    }

    /** Forgets what was told for an earlier plan. */
    static void start(List<String> plan) throws IOException {
        mode = plan.get(0);
        lines = plan.subList(1, plan.size());
        if (file != null) file.close();
        Path path = Path.of(System.getenv("TMPDIR"), ".gradeline-events");
        Files.deleteIfExists(path);
        file = new FileOutputStream(path.toFile(), true);
        System.setOut(SCREEN);
        tell("ready");
    }

    static void finish() {
        tell("done");
        // Threads that the program left running must not keep it alive.
        Runtime.getRuntime().halt(0);
    }

    /** In the mode `sample`, a run only shows which classes are worth sharing. */
    static List<Class<?>> testClasses(Class<?> sample) throws IOException, ClassNotFoundException {
        if (mode.equals("sample")) return List.of(sample);
        var classes = new ArrayList<Class<?>>();
        for (String name : Files.readAllLines(TEST_CLASSES)) {
            classes.add(Class.forName(name, false, Events.class.getClassLoader()));
        }
        return classes;
    }

    static boolean isListing() {
        return mode.startsWith("list");
    }

    /** Whether this is a case of the plan, a part of one, or a method that holds one. */
    static boolean wants(String key) {
        return !mode.equals("run")
                || lines.stream()
                        .anyMatch(it -> it.equals(key) || it.startsWith(key + "#") || key.startsWith(it + "#"));
    }

    static void tellCase(String key, String name) {
        String id = key.replaceFirst("^(.*\\.)?([^.]+\\.[^.]+)$", "$2").replace('$', '.');
        id = id.replaceAll("#(\\d+)", "[$1]");
        tell("case", "key", quoted(key), "id", quoted(id), "name", quoted(name));
    }

    static void begin(String key) {
        PRINTED.reset();
        cpuAtBegin = cpuMilliseconds();
        lacking = null;
        tell("begin", "key", quoted(key));
    }

    static void end(String key, Throwable error, boolean isSkip) {
        String output = quoted(PRINTED.toString(StandardCharsets.UTF_8));
        tell("end", "key", quoted(key), "problem", problem(error, isSkip), "output", output);
        lacking = null;
        if (error != null && !isSkip && mode.equals("all")) finish();
    }

    static void outside(String scope, Throwable error, boolean isSkip) {
        tell("outside", "key", quoted(scope), "problem", problem(error, isSkip));
    }

    static String misfit(String why) {
        return "{\"kind\":\"does-not-compile\",\"message\":" + quoted(why) + "}";
    }

    private static String problem(Throwable error, boolean isSkip) {
        if (lacking != null) return misfit(lacking);
        if (error == null) return "null";
        if (error instanceof ExceptionInInitializerError && error.getCause() != null) {
            error = error.getCause();
        }
        var trace = new StringBuilder("Exception in thread \"main\" " + error);
        var places = new ArrayList<String>();
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean isLibrary = frame.getModuleName() != null
                    || frame.getClassName().matches("(org\\.junit|org\\.hamcrest|junit|gradeline)\\..*");
            if (isLibrary || frame.getLineNumber() < 1 || places.size() == 10) continue;
            trace.append("\n\tat ").append(frame);
            places.add("[" + quoted(frame.getFileName()) + "," + frame.getLineNumber() + "]");
        }
        String kind = isSkip ? "skip" : error instanceof AssertionError ? "assertion" : "crash";
        var late = TIMED_OUT.matcher(String.valueOf(error.getMessage()));
        if (!isSkip && late.find()) {
            int unit = late.group(2).equals("minute") ? 60_000 : late.group(2).equals("second") ? 1000 : 1;
            kind = hasComputedFor(Double.parseDouble(late.group(1)) * unit) ? "assertion" : "late";
        }
        return String.format(
                "{\"kind\":\"%s\",\"message\":%s,\"trace\":%s,\"places\":%s}",
                kind, quoted(error.getMessage()), quoted(trace.toString()), places);
    }

    /**
     * JUnit's time-outs also run while a busy machine keeps the program waiting, so its processor
     * time decides. JUnit leaves the case's thread running; if that never ends, a limit stops it.
     */
    private static boolean hasComputedFor(double milliseconds) {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            boolean isAbandoned = thread.getName().matches("Time-limited test|junit-.*timeout.*");
            while (isAbandoned && thread.getState() == Thread.State.RUNNABLE) LockSupport.parkNanos(20_000_000);
        }
        // The JVM's own compiler is counted too.
        return cpuMilliseconds() - cpuAtBegin > 1.5 * milliseconds + 100;
    }

    private static long cpuMilliseconds() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() / 1_000_000;
    }

    /** The fields are names and JSON values in turn. */
    static synchronized void tell(String event, String... fields) {
        var line = new StringBuilder("{\"event\":").append(quoted(event));
        for (int at = 0; at < fields.length; at += 2) {
            line.append(',').append(quoted(fields[at])).append(':').append(fields[at + 1]);
        }
        try {
            file.write(line.append("}\n").toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** As a string of JSON, and also of Java. */
    static String quoted(String text) {
        var quoted = new StringBuilder("\"");
        for (int at = 0; text != null && at < Math.min(text.length(), MAX_TEXT); at++) {
            char it = text.charAt(at);
            if (it == '"' || it == '\\') quoted.append('\\').append(it);
            else if (it == '\n') quoted.append("\\n");
            else if (it == '\r') quoted.append("\\r");
            else if (it < ' ') quoted.append(String.format("\\u%04x", (int) it));
            else quoted.append(it);
        }
        return quoted.append('"').toString();
    }
}
