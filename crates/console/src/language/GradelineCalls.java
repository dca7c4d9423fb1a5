// Compiles a Java program, then calls its methods on request. session/call.rs has the protocol.
//
// A call is compiled as a class inside the entry file's class, so that it names methods, nested
// classes and imports as the student's own code does. Java starts a program from one source file
// only, so all of the harness is here.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.lang.reflect.*;
import java.math.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.tools.*;

public class GradelineCalls {
    static final Path TEMPORARY = Paths.get(System.getenv("TMPDIR"));
    /** Every object that the grader has seen, so that a player can use it again. */
    static final List<Object> OBJECTS = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Program program = new Program(Paths.get(args[0]), args[1]);
        InputStream keyboard = new FileInputStream(FileDescriptor.in);
        OutputStream screen = new FileOutputStream(FileDescriptor.out);
        Path list = TEMPORARY.resolve(".gradeline-calls");
        // The NUL shows nothing, but output makes the grader look at once.
        for (screen.write(0); keyboard.read() >= 0; screen.write(0)) {
            if (!Files.exists(list)) continue;
            List<String> calls = new ArrayList<>(List.of(Files.readString(list).split("\0")));
            calls.remove("");
            Files.delete(list);
            Set<String> sources = new LinkedHashSet<>();
            for (String call : calls) sources.add(call.substring(1));
            program.compileCalls(sources);
            StringJoiner outcomes = new StringJoiner(",", "[", "]");
            for (String call : calls) outcomes.add(outcome(program, call));
            System.out.flush();
            byte[] bytes = outcomes.toString().getBytes(StandardCharsets.UTF_8);
            Files.write(TEMPORARY.resolve(".gradeline-outcomes"), bytes);
        }
    }

    static String outcome(Program program, String listed) throws Exception {
        Call call = program.calls.get(listed.substring(1));
        if (call.problem != null) return call.problem;
        if (listed.startsWith("c")) return "{}";
        if (listed.startsWith("p")) {
            System.setIn(new ByteArrayInputStream(Files.readAllBytes(TEMPORARY.resolve(".gradeline-stdin"))));
            System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        }
        Method run = program.loader.loadClass(program.className + "$" + call.name).getMethod("run", List.class);
        run.setAccessible(true);
        try {
            Object value = run.invoke(null, OBJECTS);
            String written = new ValueWriter(program.loader).write(value);
            return "{\"value\":" + written + ",\"shown\":" + quoted(shown(value)) + "}";
        } catch (InvocationTargetException wrapper) {
            return raised(wrapper.getCause());
        }
    }

    static String raised(Throwable error) {
        if (error instanceof ExceptionInInitializerError && error.getCause() != null) error = error.getCause();
        StringBuilder trace = new StringBuilder("Exception in thread \"main\" ").append(error).append('\n');
        StackTraceElement[] frames = error.getStackTrace();
        for (int at = 0; at < Math.min(frames.length, 20); at++) {
            if (frames[at].getClassName().contains("$GradelineCall")) break;
            trace.append("\tat ").append(frames[at]).append('\n');
        }
        StringJoiner classes = new StringJoiner(",", "[", "]");
        for (Class<?> kind = error.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
            classes.add(quoted(kind.getSimpleName()));
        }
        String message = error.getMessage() == null ? "" : ": " + error.getMessage();
        return "{\"trace\":" + quoted(trace.toString()) + ",\"classes\":" + classes
            + ",\"shown\":" + quoted(error.getClass().getSimpleName() + message) + "}";
    }

    static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') json.append(String.format("\\u%04x", (int) letter));
            else json.append(letter);
        }
        return json.append('"').toString();
    }

    static String shown(Object value) {
        try {
            String inList = Arrays.deepToString(new Object[] {value});
            return inList.substring(1, inList.length() - 1);
        } catch (RuntimeException | StackOverflowError error) {
            return value.getClass().getSimpleName();
        }
    }

    static class Source extends SimpleJavaFileObject {
        final String text;

        Source(Path path, String text) {
            super(path.toUri(), Kind.SOURCE);
            this.text = text;
        }

        static Source read(Path path) throws IOException {
            String text = new String(Files.readAllBytes(path), StandardCharsets.UTF_8);
            return new Source(path, text.startsWith("\uFEFF") ? text.substring(1) : text);
        }

        @Override public CharSequence getCharContent(boolean ignoresErrors) { return text; }

        @Override public String getName() { return Paths.get("").toAbsolutePath().relativize(Paths.get(uri)).toString(); }
    }

    static class Call {
        String name, statements, last;
        boolean isVoid;
        /** The outcome of a call that does not compile. */
        String problem;
        /** Where it stands in the text that is being compiled. */
        int start, end;

        String declaration() {
            String ending = isVoid ? last + "\n; if (true) return null;" : "if (true) return (" + last + "\n);";
            return "\nstatic class " + name + " { public static Object run(java.util.List<Object> gradelineObjects)"
                + " throws Throwable { if (true) {\n" + statements + "\n" + ending + "} return null; } }\n";
        }
    }

    static class Program {
        final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        final StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        final Map<String, Call> calls = new HashMap<>();
        final Path entry;
        final List<String> options;
        final ClassLoader loader;
        String text, className;
        /** Where in `text` imports may be added, and where the class ends. */
        int importsAt, classEnd;

        Program(Path named, String classPath) throws IOException {
            entry = named.toAbsolutePath().normalize();
            Path root = outline(Source.read(entry)), classes = Files.createDirectories(TEMPORARY.resolve(".gradeline-classes"));
            List<Path> all;
            try (Stream<Path> found = Files.walk(Paths.get("").toAbsolutePath())) {
                all = found.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
            }
            List<Path> libraries = new ArrayList<>(List.of(classes));
            for (String part : classPath.split(":")) libraries.add(Paths.get(part).toAbsolutePath());
            List<Source> sources = new ArrayList<>(List.of(new Source(entry, text)));
            for (Path path : all) {
                String name = path.getFileName().toString();
                if (name.endsWith(".jar")) libraries.add(path);
                if (name.endsWith(".java") && path.startsWith(root) && !path.equals(entry)) sources.add(Source.read(path));
            }
            String path = libraries.stream().map(Path::toString).collect(Collectors.joining(":"));
            options = List.of("-d", classes.toString(), "-cp", path, "-sourcepath", root.toString(), "-proc:none", "-nowarn", "-g");
            List<Diagnostic<? extends JavaFileObject>> errors = compile(sources);
            // A file that the entry does not use, such as a test or an old copy, may be broken.
            if (!errors.isEmpty() && sources.size() > 1) errors = compile(sources.subList(0, 1));
            if (!errors.isEmpty()) {
                errors.stream().limit(5).forEach(System.err::println);
                System.exit(1);
            }
            List<URL> urls = new ArrayList<>();
            for (Path library : libraries) urls.add(library.toUri().toURL());
            loader = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
        }

        /** Finds the entry's class, opens its private static members to calls, and gives the source root. */
        Path outline(Source source) throws IOException {
            JavacTask task = (JavacTask) compiler.getTask(null, files, it -> {}, null, null, List.of(source));
            CompilationUnitTree unit = task.parse().iterator().next();
            SourcePositions positions = Trees.instance(task).getSourcePositions();
            ClassTree chosen = null;
            for (Tree type : unit.getTypeDecls()) {
                if (!(type instanceof ClassTree)) continue;
                boolean isNamed = entry.endsWith(((ClassTree) type).getSimpleName() + ".java");
                if (chosen == null || isNamed) chosen = (ClassTree) type;
            }
            if (chosen == null) {
                System.err.println(source.getName() + ":1: error: the file has no class");
                System.exit(1);
            }
            StringBuilder opened = new StringBuilder(source.text);
            for (Tree member : chosen.getMembers()) {
                ModifiersTree modifiers = member instanceof MethodTree ? ((MethodTree) member).getModifiers()
                    : member instanceof VariableTree ? ((VariableTree) member).getModifiers() : null;
                if (modifiers == null || !modifiers.getFlags().contains(javax.lang.model.element.Modifier.STATIC)) continue;
                int at = opened.indexOf("private", (int) positions.getStartPosition(unit, modifiers));
                if (at >= 0 && at < positions.getEndPosition(unit, modifiers)) opened.replace(at, at + 7, "       ");
            }
            text = opened.toString();
            String inPackage = unit.getPackageName() == null ? "" : unit.getPackageName().toString();
            className = (inPackage.isEmpty() ? "" : inPackage + ".") + chosen.getSimpleName();
            importsAt = inPackage.isEmpty() ? 0 : (int) positions.getEndPosition(unit, unit.getPackage());
            classEnd = (int) positions.getEndPosition(unit, chosen) - 1;
            Path root = entry.getParent(), folders = Paths.get(inPackage.replace('.', '/'));
            if (inPackage.isEmpty() || !root.endsWith(folders)) return root;
            return root.getRoot().resolve(root.subpath(0, root.getNameCount() - folders.getNameCount()));
        }

        List<Diagnostic<? extends JavaFileObject>> compile(List<Source> sources) {
            DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
            List<String> all = new ArrayList<>(options);
            all.addAll(List.of("-Xmaxerrs", "100000"));
            compiler.getTask(new StringWriter(), files, said, all, null, sources).call();
            return said.getDiagnostics().stream().filter(it -> it.getKind() == Diagnostic.Kind.ERROR).collect(Collectors.toList());
        }

        boolean parses(String body) throws IOException {
            DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
            Source source = new Source(entry, "class X { Object x() {" + body + "\n} }");
            ((JavacTask) compiler.getTask(null, files, said, List.of("-proc:none"), null, List.of(source))).parse();
            return said.getDiagnostics().isEmpty();
        }

        /** Parts a call into its statements and its last expression. */
        Call split(String written) throws IOException {
            Call call = new Call();
            call.name = "GradelineCall" + calls.size();
            String source = written.replaceAll("[;\\s]+$", "");
            for (int at = source.contains(";") ? source.length() : 0; at >= 0; at--) {
                if (at > 0 && ";}".indexOf(source.charAt(at - 1)) < 0) continue;
                call.statements = source.substring(0, at);
                call.last = source.substring(at);
                if (call.last.isBlank() || call.last.strip().startsWith(")")) continue;
                if (parses(call.statements + "\nreturn (" + call.last + "\n);")) return call;
            }
            call.statements = source + "\n;";
            call.last = "null";
            if (!parses(call.statements)) call.problem = "{\"mistake\":\"it is not valid Java\"}";
            return call;
        }

        void compileCalls(Set<String> sources) throws IOException {
            List<Call> pending = new ArrayList<>();
            for (String source : sources) {
                if (calls.containsKey(source)) continue;
                calls.put(source, split(source));
                pending.add(calls.get(source));
            }
            String imports = "import java.util.*; import java.math.*; ";
            for (pending.removeIf(it -> it.problem != null); !pending.isEmpty(); pending.removeIf(it -> it.problem != null)) {
                // The semicolon ends an enum's constants.
                StringBuilder whole = new StringBuilder(text.substring(0, classEnd)).insert(importsAt, imports).append(';');
                for (Call call : pending) {
                    call.start = whole.length();
                    call.end = whole.append(call.declaration()).length();
                }
                List<Diagnostic<? extends JavaFileObject>> errors = compile(List.of(new Source(entry, whole + text.substring(classEnd))));
                if (errors.isEmpty()) return;
                if (!blame(pending, errors)) {
                    String why = errors.get(0).getMessage(Locale.ROOT);
                    for (Call call : pending) call.problem = "{\"misfit\":" + quoted(why) + "}";
                }
            }
        }

        /** Gives each call its first error. One that is only void is tried again as a statement. */
        boolean blame(List<Call> pending, List<Diagnostic<? extends JavaFileObject>> errors) {
            boolean hasBlamed = false;
            for (Call call : pending) {
                for (Diagnostic<? extends JavaFileObject> error : errors) {
                    boolean isOurs = error.getSource() instanceof Source;
                    if (!isOurs || error.getPosition() < call.start || error.getPosition() >= call.end) continue;
                    String why = error.getMessage(Locale.ROOT).replaceAll("\\s*location: class \\S*GradelineCall\\d+", "");
                    if (!call.isVoid && why.contains("void")) call.isVoid = true;
                    else call.problem = "{\"misfit\":" + quoted(why) + "}";
                    hasBlamed = true;
                    break;
                }
            }
            return hasBlamed;
        }
    }

    /** Writes one value. */
    static class ValueWriter {
        static final int MAX_DEPTH = 100;
        /** Objects whose fields are written. Shared parts would multiply without a limit. */
        static final int MAX_OPENED = 5000;
        final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
        final ClassLoader program;
        int opened;

        ValueWriter(ClassLoader program) { this.program = program; }

        String write(Object value) {
            if (value == null || value instanceof Boolean) return String.valueOf(value);
            if (value instanceof String) return quoted((String) value);
            if (value instanceof Character) return "[\"char\"," + quoted(value.toString()) + "]";
            if (value instanceof Double || value instanceof Float) return "[\"float\",\"" + value + "\"]";
            if (value instanceof Integer || value instanceof Short || value instanceof Byte) return value.toString();
            if (value instanceof Long) value = BigInteger.valueOf((Long) value);
            if (value instanceof BigInteger) return "[\"int\",\"" + ((BigInteger) value).toString(16) + "\"]";
            if (enclosing.size() >= MAX_DEPTH || !enclosing.add(value)) return "\"...\"";
            try {
                return compound(value);
            } finally {
                enclosing.remove(value);
            }
        }

        String compound(Object value) {
            List<Object> parts = new ArrayList<>();
            if (value.getClass().isArray()) {
                for (int at = 0; at < Array.getLength(value); at++) parts.add(Array.get(value, at));
            } else if (value instanceof Map) {
                ((Map<?, ?>) value).forEach((key, item) -> Collections.addAll(parts, key, item));
            } else if (value instanceof Collection) {
                parts.addAll((Collection<?>) value);
            } else {
                return object(value);
            }
            StringJoiner json = new StringJoiner(",", "[", "]");
            json.add(value instanceof Map ? "\"dict\"" : value instanceof Set ? "\"set\"" : "\"list\"");
            for (Object part : parts) json.add(write(part));
            return json.toString();
        }

        String object(Object value) {
            Class<?> kind = value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
            boolean isOwn = kind.getClassLoader() == program;
            Map<String, Object> fields = new LinkedHashMap<>();
            if (value instanceof Enum) fields.put("name", ((Enum<?>) value).name());
            boolean opens = fields.isEmpty() && ++opened <= MAX_OPENED;
            for (Class<?> level = kind; opens && level.getClassLoader() == program; level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    if (java.lang.reflect.Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
                    try {
                        field.setAccessible(true);
                        fields.put(field.getName(), field.get(value));
                    } catch (IllegalAccessException error) {
                        throw new IllegalStateException(error);
                    }
                }
            }
            OBJECTS.add(value);
            String name = kind.getCanonicalName() == null ? "Object" : kind.getCanonicalName();
            String about = quoted(name) + "," + quoted(shown(value)) + "," + (OBJECTS.size() - 1) + "," + isOwn;
            Object equal = value instanceof BigDecimal ? (Object) ((BigDecimal) value).doubleValue() : null;
            return "[\"object\"," + about + "," + write(equal) + "," + write(fields) + "]";
        }
    }
}
