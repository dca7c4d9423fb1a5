// Ends each file in a marked copy of a model.
final class GradelineMarksN {
    private static final boolean[] seen = new boolean[PLACES];

    static void mark(int place) {
        if (seen[place]) return;
        seen[place] = true;
        // No `+` on strings: the first one costs a start of the JVM tens of milliseconds.
        java.io.File path = new java.io.File(System.getenv("TMPDIR"), ".gradeline-marks");
        try (java.io.OutputStream file = new java.io.FileOutputStream(path, true)) {
            file.write(Integer.toString(place).concat("\n").getBytes());
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    static boolean compare(int place, boolean outcome, boolean tie, boolean beside) {
        mark(outcome ? place + 1 : place);
        if (tie) mark(place + 2);
        if (beside) mark(place + 3);
        return outcome;
    }
}
