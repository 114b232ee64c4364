package evenhand.testing;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.Assert;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one test of JUnit 4 or 3. It is compiled beside each submission, against the course's own JUnit. */
public final class JUnit4Runner {
    private JUnit4Runner() { }

    public static void warmUp() {
        run(Sample.class.getName() + "#fails");
    }

    /** The address is a class's binary name, "#", and a method's name. */
    public static List<String> run(String address) {
        String[] parts = address.split("#");
        Outcome outcome = new Outcome(parts[0]);
        Class<?> type = outcome.testClass();
        if (type != null) {
            Runner runner = Request.aClass(type).getRunner();
            JUnitCore core = new JUnitCore();
            core.addListener(new Listener(outcome));
            try {
                new Named(parts[1]).apply(runner);
                core.run(runner);
            } catch (NoTestsRemainException absent) {
                return outcome.report();
            }
        }
        return outcome.report();
    }

    public static void rethrow() throws Throwable {
        Outcome.latest.rethrow();
    }

    /** A test to warm up with. */
    public static final class Sample {
        @Test(timeout = 60_000)
        public void fails() {
            Assert.assertEquals("a", "b");
        }
    }

    private static final class Named extends Filter {
        private final String method;

        Named(String method) {
            this.method = method;
        }

        @Override
        public boolean shouldRun(Description test) {
            String name = test.getMethodName();
            if (name != null) {
                return name.split("[\\[(]")[0].equals(method); // a case has its parameters after the name
            }
            for (Description child : test.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public String describe() {
            return method;
        }
    }

    private static final class Listener extends RunListener {
        private final Outcome outcome;
        private final Set<Description> failed = new HashSet<>();

        Listener(Outcome outcome) {
            this.outcome = outcome;
        }

        @Override
        public void testStarted(Description test) {
            failed.remove(test); // two cases may have one name
        }

        @Override
        public void testFinished(Description test) {
            if (!failed.contains(test)) {
                outcome.pass();
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            fail("skipped", failure);
        }

        @Override
        public void testFailure(Failure failure) {
            Throwable thrown = failure.getException();
            StackTraceElement[] frames = thrown.getStackTrace();
            boolean isJUnits = frames.length > 0 && frames[0].getClassName().startsWith("org.junit.");
            if (isJUnits && "initializationError".equals(failure.getDescription().getMethodName())) {
                fail("suite", failure);
            } else {
                boolean isLate = thrown.getClass().getSimpleName().equals("TestTimedOutException");
                fail(thrown instanceof AssertionError || isJUnits || isLate ? "assertion" : "exception", failure);
            }
        }

        private void fail(String kind, Failure failure) {
            if (failed.add(failure.getDescription())) {
                String name = String.valueOf(failure.getDescription().getMethodName());
                outcome.fail(kind, name.contains("[") ? name.substring(name.indexOf('[')) : "", failure.getException());
            }
        }
    }
}
