package gradeline;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles tests with a program. A part of the tests that does not compile is cut out, and so is a
 * file of the program, until the rest does. So a missing method costs only the cases that use it.
 */
public final class Build {
    private static final int MAX_ROUNDS = 40;
    private static final String TEST = "Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate";
    private static final String SET_UP = "(Before|After)(Each|All|Class)?";
    private static final Pattern PACKAGE = Pattern.compile("(?m)^[ \\t]*package\\s+([\\w.]+)\\s*;");

    private final List<Source> sources = new ArrayList<>();
    /** For each name that was cut out, why. Code that used it fails for the same reason. */
    private final Map<String, String> causes = new LinkedHashMap<>();
    private SourcePositions positions;

    private static final class Source extends SimpleJavaFileObject {
        final String path;
        final boolean isTest;
        /** By start: the end, and what to put there. */
        final TreeMap<Integer, Map.Entry<Integer, String>> edits = new TreeMap<>();
        String text;
        CompilationUnitTree tree;

        Source(String path, boolean isTest) throws IOException {
            super(Path.of(path).toUri(), Kind.SOURCE);
            this.path = path;
            this.isTest = isTest;
            text = new String(Files.readAllBytes(Path.of(path)), StandardCharsets.UTF_8).replace("\uFEFF", "");
        }

        @Override
        public CharSequence getCharContent(boolean ignoresErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return !name.endsWith("-info");
        }

        String className() {
            return Path.of(path).getFileName().toString().split("\\.")[0];
        }

        String packageName() {
            var found = PACKAGE.matcher(text);
            return found.find() ? found.group(1) : "";
        }

        /** No line moves. */
        void applyEdits() {
            int limit = text.length();
            for (var edit : edits.descendingMap().entrySet()) {
                int start = edit.getKey(), end = edit.getValue().getKey();
                if (end > limit) continue;
                String lineEnds = text.substring(start, end).replaceAll("[^\n]", "");
                text = text.substring(0, start) + edit.getValue().getValue() + lineEnds + text.substring(end);
                limit = start;
            }
            edits.clear();
        }
    }

    public static void main(String[] arguments) throws IOException {
        compile(Events.readPlan());
        Events.finish();
    }

    /**
     * The plan's lines are files: `+` before those of the tests, `-` before the program's. A warm
     * compiler calls this for one program after another.
     */
    public static void compile(List<String> plan) throws IOException {
        Events.start(plan);
        var build = new Build();
        for (String line : Events.lines) build.sources.add(new Source(line.substring(1), line.startsWith("+")));
        build.sources.removeIf(it -> !it.isTest && it.packageName().matches("(org\\.junit|junit|gradeline)\\b.*"));
        build.joinPackages();
        Files.createDirectories(Events.CLASSES);
        String why = build.run();
        if (why != null) Events.tell("outside", "key", "\"\"", "problem", Events.misfit(why));
    }

    /** Moves a program that an editor put in a package of its own to where the tests look. */
    private void joinPackages() {
        String tests = sources.stream().filter(it -> it.isTest).map(it -> it.text).collect(Collectors.joining());
        var packages = sources.stream()
                .filter(it -> it.isTest || Pattern.compile("\\b" + Pattern.quote(it.className()) + "\\b").matcher(tests).find())
                .collect(Collectors.partitioningBy(it -> it.isTest, Collectors.mapping(Source::packageName, Collectors.toSet())));
        if (packages.get(true).size() != 1 || packages.get(false).size() != 1) return;
        String wanted = packages.get(true).iterator().next(), used = packages.get(false).iterator().next();
        var named = Pattern.compile("\\b" + Pattern.quote(used) + "\\.[A-Z*]");
        if (wanted.equals(used) || !used.isEmpty() && sources.stream().anyMatch(it -> named.matcher(it.text).find())) {
            return;
        }
        for (Source source : sources) {
            if (!source.packageName().equals(used)) continue;
            String line = wanted.isEmpty() ? "" : "package " + wanted + "; ";
            source.text = line + PACKAGE.matcher(source.text).replaceFirst("");
        }
    }

    /** Gives why no test can run, or null. */
    private String run() throws IOException {
        boolean isStrict = Events.mode.equals("list") || Events.mode.equals("all");
        boolean mustEmpty = Events.isListing();
        String first = null;
        for (int round = 0; round < MAX_ROUNDS; round++) {
            var found = new DiagnosticCollector<JavaFileObject>();
            String out = Events.CLASSES.toString();
            var options = List.of("-d", out, "-sourcepath", out, "-proc:none", "-g", "-nowarn", "-Xmaxerrs", "5000");
            var task = (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, found, options, null, sources);
            positions = Trees.instance(task).getSourcePositions();
            var byUri = new HashMap<URI, Source>();
            sources.forEach(it -> byUri.put(it.toUri(), it));
            for (var tree : task.parse()) byUri.get(tree.getSourceFile().toUri()).tree = tree;
            boolean parses = errors(found).isEmpty();
            // javac adds to the trees as it goes on, and then throws them away.
            var parts = new HashMap<Source, List<Part>>();
            var classes = new ArrayList<String>();
            for (Source source : sources) {
                if (!parses) continue;
                if (!source.isTest) {
                    parts.put(source, ownTests(source));
                    continue;
                }
                String prefix = source.packageName().isEmpty() ? "" : source.packageName() + ".";
                var own = new ArrayList<Part>();
                source.tree.getImports().forEach(it -> own.add(part(source, it, "", null)));
                for (Tree type : source.tree.getTypeDecls()) {
                    if (type instanceof ClassTree) survey(source, (ClassTree) type, prefix, true, own, classes);
                }
                parts.put(source, own);
            }
            if (parses) task.generate();
            var errors = errors(found);
            if (parses && mustEmpty && (errors.isEmpty() || !isStrict)) {
                mustEmpty = false;
                for (Source source : sources) {
                    if (source.isTest) parts.get(source).forEach(it -> it.empty(source));
                }
            } else if (errors.isEmpty()) {
                Files.write(Events.TEST_CLASSES, classes);
                return null;
            } else if (!parses || !cutOwnTests(errors, byUri, parts)) {
                // Mistakes in the program come first, since they also show up in the tests.
                errors.sort(Comparator.comparing(it -> it.getSource() != null && byUri.get(it.getSource().toUri()).isTest));
                boolean dropsFiles = false;
                for (var error : errors) {
                    if (error.getSource() == null) return error.getMessage(Locale.ROOT);
                    Source source = byUri.get(error.getSource().toUri());
                    String why = cause(source, error);
                    if (first == null) first = why;
                    if (!source.isTest) {
                        dropsFiles = true;
                        sources.remove(source);
                        if (!error.getCode().contains("duplicate.class")) causes.putIfAbsent(source.className(), why);
                    } else if (!dropsFiles && (isStrict || !parses || !cut(source, parts.get(source), error, why))) {
                        return why;
                    }
                }
            }
            sources.forEach(Source::applyEdits);
        }
        return first;
    }

    /** The tests that a file of the program holds, with their imports. */
    private List<Part> ownTests(Source source) {
        var own = new ArrayList<Part>();
        if (!source.text.contains("org.junit")) return own;
        for (Tree type : source.tree.getTypeDecls()) {
            if (type instanceof ClassTree) survey(source, (ClassTree) type, "", false, own, new ArrayList<>());
        }
        own.removeIf(it -> !it.runsWithCases);
        for (Tree imported : source.tree.getImports()) {
            if (imported.toString().contains("org.junit")) own.add(part(source, imported, "", null));
        }
        return own;
    }

    /** Cuts them out where they were written for another JUnit. Gives whether there were any. */
    private static boolean cutOwnTests(
            List<Diagnostic<? extends JavaFileObject>> errors, Map<URI, Source> byUri, Map<Source, List<Part>> parts) {
        boolean hasCut = false;
        for (var error : errors) {
            if (error.getSource() == null || !error.getMessage(Locale.ROOT).contains("org.junit")) continue;
            Source source = byUri.get(error.getSource().toUri());
            if (source.isTest) continue;
            for (Part part : parts.get(source)) source.edits.put(part.start, Map.entry(part.end, ""));
            hasCut |= !source.edits.isEmpty();
        }
        return hasCut;
    }

    private static List<Diagnostic<? extends JavaFileObject>> errors(DiagnosticCollector<JavaFileObject> found) {
        var all = new ArrayList<>(found.getDiagnostics());
        all.removeIf(it -> it.getKind() != Diagnostic.Kind.ERROR);
        return all;
    }

    private String cause(Source source, Diagnostic<?> error) {
        String message = error.getMessage(Locale.ROOT).replaceAll("\\s+", " ");
        for (var cause : causes.entrySet()) {
            if (message.matches(".*(symbol: \\w+|package) " + Pattern.quote(cause.getKey()) + "\\b.*")) {
                return cause.getValue();
            }
        }
        return source.path + ":" + error.getLineNumber() + ": " + message;
    }

    /** Cuts out the smallest part that holds the error. */
    private boolean cut(Source source, List<Part> parts, Diagnostic<?> error, String why) {
        long at = error.getPosition();
        Part part = parts.stream().filter(it -> it.start <= at && at < it.end)
                .min(Comparator.comparing(it -> it.end - it.start)).orElse(null);
        if (part == null) return false;
        if (part.bodyStart >= 0 && at >= part.bodyStart) {
            String thrown = "throw gradeline.Events.doesNotCompile(" + Events.quoted(why) + ");";
            // An initializer must be able to end normally.
            String body = part.name.isEmpty() ? "{ if (true) " + thrown + " }" : "{ " + thrown + " }";
            var earlier = source.edits.putIfAbsent(part.bodyStart, Map.entry(part.end, body));
            // If it has been replaced before, the body was not at fault.
            if (earlier != null || !source.text.startsWith(body.substring(0, 30), part.bodyStart)) return true;
        }
        source.edits.put(part.start, Map.entry(part.end, ""));
        if (!part.name.isEmpty()) causes.putIfAbsent(part.name, why);
        if (part.key != null && !Events.isListing()) {
            Events.tell("outside", "key", Events.quoted(part.key), "problem", Events.misfit(why));
        }
        return true;
    }

    /** An import, class, field, initializer or method of the tests. */
    private static final class Part {
        int start, end, bodyStart = -1;
        String name, key;
        boolean isCase, runsWithCases, isVoid;

        /** For listing, in which no test may run. */
        void empty(Source source) {
            if (isCase) Events.tellCase(key, "");
            if (runsWithCases && bodyStart >= 0) {
                source.edits.put(bodyStart, Map.entry(end, isVoid ? "{}" : "{ return null; }"));
            }
        }
    }

    private Part part(Source source, Tree tree, String name, BlockTree body) {
        var part = new Part();
        part.start = (int) positions.getStartPosition(source.tree, tree);
        part.end = (int) positions.getEndPosition(source.tree, tree);
        part.name = name;
        if (body != null) part.bodyStart = source.text.indexOf('{', (int) positions.getStartPosition(source.tree, body));
        return part;
    }

    private void survey(Source source, ClassTree type, String prefix, boolean runs, List<Part> parts, List<String> classes) {
        String name = prefix + type.getSimpleName();
        var flags = type.getModifiers().getFlags();
        runs &= type.getKind() == Tree.Kind.CLASS && !flags.contains(Modifier.ABSTRACT)
                && !has(type.getModifiers(), "Disabled.*|Ignore");
        boolean isInner = prefix.endsWith("$") && !flags.contains(Modifier.STATIC);
        runs &= !isInner || has(type.getModifiers(), "Nested");
        boolean hasTests = type.getExtendsClause() != null || !type.getImplementsClause().isEmpty();
        Part whole = part(source, type, type.getSimpleName().toString(), null);
        whole.key = name;
        parts.add(whole);
        for (Tree member : type.getMembers()) {
            if (member instanceof ClassTree) {
                hasTests |= has(((ClassTree) member).getModifiers(), "Nested");
                survey(source, (ClassTree) member, name + "$", runs, parts, classes);
            } else if (member instanceof MethodTree) {
                var method = (MethodTree) member;
                Part part = part(source, method, method.getName().toString(), method.getBody());
                boolean isTest = has(method.getModifiers(), TEST);
                hasTests |= isTest;
                part.key = isTest ? name + "." + part.name : null;
                part.isCase = isTest && runs && !has(method.getModifiers(), "Disabled.*|Enabled.*|Ignore");
                part.runsWithCases = isTest || has(method.getModifiers(), SET_UP);
                part.isVoid = String.valueOf(method.getReturnType()).equals("void");
                parts.add(part);
            } else if (member instanceof VariableTree) {
                parts.add(part(source, member, ((VariableTree) member).getName().toString(), null));
            } else if (member instanceof BlockTree) {
                parts.add(part(source, member, "", (BlockTree) member));
            }
        }
        if (runs && hasTests && !isInner && !has(type.getModifiers(), "(Suite\\.)?SuiteClasses")
                && !type.getModifiers().toString().contains("Enclosed")) {
            classes.add(name);
        }
    }

    private static boolean has(ModifiersTree modifiers, String names) {
        for (AnnotationTree annotation : modifiers.getAnnotations()) {
            if (annotation.getAnnotationType().toString().matches("(.*\\.)?(" + names + ")")) return true;
        }
        return false;
    }
}
