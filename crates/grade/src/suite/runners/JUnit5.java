package gradeline;

import java.util.Map;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Lists or runs JUnit 5 cases. JUnit knows a method's parameters only once it runs, so listing
 * runs a copy of the suite whose tests are empty.
 */
public final class JUnit5 implements TestExecutionListener, ExecutionCondition {
    static final class Sample {
        @org.junit.jupiter.api.Test
        void fails() {
            org.junit.jupiter.api.Assertions.assertEquals(1, 2);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Events.start(Events.readPlan());
        var request = LauncherDiscoveryRequestBuilder.request()
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameters(Map.of(
                        "junit.jupiter.extensions.autodetection.enabled", "true",
                        "junit.jupiter.execution.parallel.enabled", "false"));
        Events.testClasses(Sample.class).forEach(it -> request.selectors(DiscoverySelectors.selectClass(it)));
        Events.tell("loaded");
        LauncherFactory.create().execute(request.build(), new JUnit5());
        Events.finish();
    }

    /** Such as `shop.CartTest$WhenEmpty.costs#2`. */
    private static String key(String uniqueId) {
        var key = new StringBuilder();
        for (var part : UniqueId.parse(uniqueId).getSegments()) {
            String type = part.getType(), value = part.getValue();
            if (type.equals("engine")) continue;
            if (value.startsWith("#") || key.length() == 0) key.append(value);
            else if (type.startsWith("nested-class")) key.append('$').append(value);
            else key.append('.').append(value.split("\\(")[0]);
        }
        return key.toString();
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        String key = key(context.getUniqueId());
        boolean isWanted = context.getTestMethod().isPresent()
                ? Events.wants(key)
                : !Events.mode.equals("run") || Events.lines.stream().anyMatch(it -> it.startsWith(key));
        return isWanted ? ConditionEvaluationResult.enabled(null) : ConditionEvaluationResult.disabled(null);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (!test.isTest()) return;
        String key = key(test.getUniqueId()), name = test.getDisplayName();
        // Without @DisplayName, JUnit shows the method's name and its parameters' types.
        boolean isOwnName = !key.contains("#") && !name.matches("[\\w$]+\\(.*\\)");
        if (Events.isListing()) Events.tellCase(key, isOwnName ? name : "");
        else Events.begin(key);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        boolean isSkip = result.getStatus() == TestExecutionResult.Status.ABORTED;
        if (Events.isListing()) return;
        if (test.isTest()) Events.end(key(test.getUniqueId()), error, isSkip);
        else if (error != null) Events.outside(key(test.getUniqueId()), error, isSkip);
    }
}
