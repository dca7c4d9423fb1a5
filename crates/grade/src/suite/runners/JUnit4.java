package gradeline;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Lists or runs JUnit 4 cases. */
public final class JUnit4 extends RunListener {
    private final Map<Description, String> keys = new LinkedHashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private Throwable error;
    private boolean isSkip;

    public static final class Sample {
        @org.junit.Test(timeout = 60_000)
        public void fails() {
            org.junit.Assert.assertEquals(1, 2);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Events.start(Events.readPlan());
        Events.tell("loaded");
        for (Class<?> owner : Events.testClasses(Sample.class)) new JUnit4().run(owner);
        Events.finish();
    }

    private void run(Class<?> owner) {
        var runner = Request.aClass(owner).getRunner();
        collect(runner.getDescription());
        if (Events.isListing()) {
            keys.values().forEach(key -> Events.tellCase(key, ""));
            return;
        }
        var wanted = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                if (keys.containsKey(test)) return Events.wants(keys.get(test));
                return test.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return "the cases that are left";
            }
        };
        var core = new JUnitCore();
        core.addListener(this);
        if (wanted.shouldRun(runner.getDescription())) {
            core.run(Request.runner(runner).filterWith(wanted));
        } else if (keys.isEmpty() && !Events.mode.equals("all")) {
            // This reports why JUnit can't use the class.
            core.run(runner);
        }
    }

    /** Parameters are told apart by number, since their names may come from the student's code. */
    private void collect(Description test) {
        test.getChildren().forEach(this::collect);
        String method = test.getMethodName();
        if (method == null || method.equals("initializationError")) return;
        if (test.getAnnotation(Ignore.class) != null) return;
        String key = test.getClassName() + "." + method.split("[\\[(]")[0];
        keys.put(test, method.matches("(?s).*[\\[(].*") ? key + "#" + counts.merge(key, 1, Integer::sum) : key);
    }

    @Override
    public void testStarted(Description test) {
        error = null;
        if (keys.containsKey(test)) Events.begin(keys.get(test));
    }

    @Override
    public void testFailure(Failure failure) {
        note(failure, false);
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        note(failure, true);
    }

    private void note(Failure failure, boolean skips) {
        if (!keys.containsKey(failure.getDescription())) {
            Events.outside(failure.getDescription().getClassName(), failure.getException(), skips);
        } else if (error == null) {
            error = failure.getException();
            isSkip = skips;
        }
    }

    @Override
    public void testFinished(Description test) {
        if (keys.containsKey(test)) Events.end(keys.get(test), error, isSkip);
    }
}
