package evenhand;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/**
 * What student code gets for FileDescriptor.in, FileDescriptor.out and System.exit. The real descriptors carry the
 * agent's messages, which Java cannot move to others, and a shutdown hook is not told the exit status.
 */
public final class Surroundings {
    public static volatile FileDescriptor in = new FileDescriptor();
    public static volatile FileDescriptor out = new FileDescriptor();

    /** The status that student code gave to System.exit, or null. */
    static volatile Integer status;

    /** The thread that is calling a `main` as a method. Its objects must outlast a normal end. */
    static volatile Thread callingMain;

    private static final File TYPED = new File(System.getProperty("java.io.tmpdir"), ".typed-input");
    private static final String STANDARD_INPUT = "/dev/stdin";
    static boolean usesDescriptors;
    private static FileInputStream keyboard;

    /** Takes the stack down to the agent, for a normal end of a `main` that was called as a method. */
    static final class End extends Error {
        private static final long serialVersionUID = 1;
    }

    private Surroundings() { }

    public static void exit(int given) {
        if (given == 0 && Thread.currentThread() == callingMain) {
            callingMain = null; // code that catches this and tries again does end
            throw new End();
        }
        status = given;
        System.exit(given);
    }

    /** Called at the start of each `catch` block of a program that writes files. */
    public static void caught(Throwable thrown) {
        if (thrown instanceof IOException || thrown instanceof UncheckedIOException) {
            Attempts.noteException(thrown, false);
        }
    }

    /** A class file that uses this class's members. `text` is the same file, a character for each byte. */
    static byte[] adapt(byte[] classFile, String text) throws IOException {
        boolean namesDescriptors = text.contains("java/io/FileDescriptor") || text.contains(STANDARD_INPUT);
        if (!namesDescriptors && !text.contains("\0\4exit")) {
            return classFile;
        }
        usesDescriptors |= namesDescriptors;
        ConstantPool pool = new ConstantPool(classFile);
        pool.redirect("java/lang/System", "exit", Surroundings.class);
        pool.redirect("java/io/FileDescriptor", "in", Surroundings.class);
        pool.redirect("java/io/FileDescriptor", "out", Surroundings.class);
        pool.replaceLiteral(STANDARD_INPUT, TYPED.getPath());
        return pool.classFile();
    }

    /** Opens what student code has closed, and puts `input` behind `in`. Null leaves what is there. */
    static void attach(String input) {
        if (!usesDescriptors) {
            return;
        }
        try {
            out = out.valid() ? out : new FileOutputStream("/dev/stdout", true).getFD();
        } catch (IOException noSuchDevice) {
            out = FileDescriptor.out;
        }
        if (input != null) {
            try {
                type(input);
            } catch (IOException refused) {
                in = new FileDescriptor();
                Attempts.note("input", "", Json.object());
            }
        }
    }

    private static void type(String input) throws IOException {
        if (keyboard != null) {
            keyboard.close();
        }
        try (OutputStream file = new FileOutputStream(TYPED)) {
            file.write(input.getBytes(StandardCharsets.UTF_8));
        }
        keyboard = new FileInputStream(TYPED);
        in = keyboard.getFD();
    }
}
