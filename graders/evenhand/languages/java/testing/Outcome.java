package evenhand.testing;

import java.util.List;

/** How the cases of one test ended. BuiltTests, in languages/testing.py, explains the report. */
final class Outcome {
    private static final int LONGEST_MESSAGE = 2000;

    static Outcome latest;

    private final String className;
    private int cases;
    private int failed;
    private String kind = "";
    private String message = "";
    private Throwable thrown;

    Outcome(String className) {
        this.className = className;
        latest = this;
        // As under Maven and Gradle, `assert` counts.
        Outcome.class.getClassLoader().setDefaultAssertionStatus(true);
        Thread.currentThread().setContextClassLoader(Outcome.class.getClassLoader());
    }

    /** The test class. It is null where too little of the student's code is there for it to compile. */
    Class<?> testClass() {
        try {
            return Class.forName(className, false, Outcome.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    void pass() {
        cases++;
    }

    /** `label` names the case, and may be empty. */
    void fail(String how, String label, Throwable cause) {
        cases++;
        if (failed++ == 0) {
            kind = how;
            thrown = cause;
            String said = cause.getMessage() == null ? "An assertion does not hold." : cause.getMessage();
            message = label.isEmpty() ? said : label + ": " + said;
        }
    }

    List<String> report() {
        String said = message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
        return List.of(String.valueOf(cases - failed), String.valueOf(cases), kind, said, line());
    }

    void rethrow() throws Throwable {
        throw thrown;
    }

    private String line() {
        String outermost = className.split("\\$")[0];
        String line = "";
        for (StackTraceElement frame : thrown == null ? new StackTraceElement[0] : thrown.getStackTrace()) {
            if (frame.getClassName().split("\\$")[0].equals(outermost)) {
                line = String.valueOf(frame.getLineNumber()); // the last is the test's own, and no helper's
            }
        }
        return line;
    }
}
