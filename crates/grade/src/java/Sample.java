import java.util.*;

/** The harness loads and calls this once, to show which of the JDK's classes it needs. */
public class Sample {
    private static final List<String> SEEN = new ArrayList<>();

    static int twice(int number) {
        for (String text : List.of("n = " + number, String.format("%.1f", 1.0 * number))) {
            SEEN.add(text);
        }
        switch (SEEN.size()) {
            case 0:
                throw new IllegalStateException();
            default:
                return SEEN.stream().mapToInt(it -> number).sum();
        }
    }
}
