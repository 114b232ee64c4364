package acm.program;

/**
 * Evenhand's stand-in for the ACM library's console program, whose licence does not let us ship it.
 *
 * <p>It opens no window: the program runs on the caller's thread and prints to standard output.
 */
public abstract class ConsoleProgram implements Runnable {
    /** Prepares the program, before {@link #run}. Does nothing unless overridden. */
    public void init() {}

    /** Does the program's work. Does nothing unless overridden. */
    @Override
    public void run() {}

    /** Calls {@link #init}, then {@link #run}. */
    public void start() {
        init();
        run();
    }

    /** Does the same as {@link #start()}; the arguments are ignored. */
    public void start(String[] args) {
        start();
    }

    /** Prints a value. Primitives are boxed, so this one method serves every type. */
    public void print(Object value) {
        System.out.print(value);
    }

    /** Prints a value and ends the line. */
    public void println(Object value) {
        System.out.println(value);
    }

    /** Ends the line. */
    public void println() {
        System.out.println();
    }
}
