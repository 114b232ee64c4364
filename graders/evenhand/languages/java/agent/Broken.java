package evenhand;

/** Thrown in place of code that does not compile. Its message is the problem's cause. */
public final class Broken extends Error {
    private static final long serialVersionUID = 1;

    /** The first one of this request, kept because student code may catch it. */
    static volatile Broken reached;

    private Broken(String cause) {
        super(cause);
    }

    /** Never returns. The result's type lets the call stand wherever a value is needed. */
    public static <T> T raise(String cause) {
        Broken broken = new Broken(cause);
        if (reached == null) {
            reached = broken;
        }
        throw broken;
    }
}
