package evenhand.testing;

import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one test of JUnit 5. It is compiled beside each submission, against the course's own JUnit. */
public final class JUnit5Runner {
    private JUnit5Runner() { }

    public static void warmUp() {
        run(Sample.class.getName() + "#fails");
    }

    /** The address is a class's binary name, "#", and a method's name. */
    public static List<String> run(String address) {
        String[] parts = address.split("#");
        Outcome outcome = new Outcome(parts[0]);
        Class<?> type = outcome.testClass();
        if (type != null) {
            LauncherDiscoveryRequest request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(type))
                .filters(new Named(parts[0], parts[1]))
                .enableImplicitConfigurationParameters(false) // or a student's junit-platform.properties would count
                .build();
            LauncherConfig config = LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build();
            LauncherFactory.create(config).execute(request, new Listener(outcome));
        }
        return outcome.report();
    }

    public static void rethrow() throws Throwable {
        Outcome.latest.rethrow();
    }

    /** A test to warm up with. */
    static final class Sample {
        @Test
        void fails() {
            Assertions.assertEquals("a", "b");
        }
    }

    private record Named(String owner, String method) implements PostDiscoveryFilter {
        @Override
        public FilterResult apply(TestDescriptor test) {
            return FilterResult.includedIf(test.getSource().orElse(null) instanceof MethodSource source
                && source.getClassName().equals(owner) && source.getMethodName().equals(method));
        }
    }

    private record Listener(Outcome outcome) implements TestExecutionListener {
        /** A condition of the instructor's has switched it off here, which must not cost the student. */
        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            outcome.pass();
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            Throwable thrown = result.getThrowable().orElse(null);
            if (thrown != null) {
                String id = test.getUniqueId();
                boolean isCase = id.contains("[test-template-invocation:") || id.contains("[dynamic-test:");
                boolean isSkipped = result.getStatus() == TestExecutionResult.Status.ABORTED;
                outcome.fail(isSkipped ? "skipped" : kindOf(thrown), isCase ? test.getDisplayName() : "", thrown);
            } else if (test.isTest()) {
                outcome.pass();
            }
        }

        private static String kindOf(Throwable thrown) {
            if (thrown instanceof AssertionError || thrown instanceof TimeoutException) {
                return "assertion";
            }
            // A case's text may fail to become one of the student's types, or the student's code may give no cases.
            boolean isAboutCases = String.valueOf(thrown.getMessage()).matches("(?s).*(convert|at least one set).*");
            boolean isJUnits = thrown instanceof JUnitException && thrown.getCause() == null;
            return isJUnits && !isAboutCases ? "suite" : "exception";
        }
    }
}
