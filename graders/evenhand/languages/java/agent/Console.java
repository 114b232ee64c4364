package evenhand;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** The standard streams that student code sees. Closing or replacing one does no lasting harm. */
final class Console {
    /** Whether System.in has been read past its end in this request. */
    static volatile boolean ranOut;

    private final Keyboard in = new Keyboard();
    private final PrintStream out;
    private final Errors errors = new Errors();
    private final PrintStream err = new Screen(errors);

    Console(Channel channel) {
        // Unbuffered, so that what was printed before a hang is not lost.
        out = new Screen(new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                channel.print(bytes, offset, length);
            }
        });
    }

    void attach(String input, boolean echo) {
        errors.reset();
        ranOut = false;
        in.type(input == null ? "" : input, echo ? out : null);
        if (System.in != in || System.out != out || System.err != err) {
            System.setIn(in);
            System.setOut(out);
            System.setErr(err);
        }
    }

    /** The start of what was written to System.err since `attach`. */
    String errors(long most) {
        String text = errors.toString(StandardCharsets.UTF_8);
        return text.substring(0, (int) Math.min(text.length(), most));
    }

    private static final class Errors extends ByteArrayOutputStream {
        private static final int MOST_BYTES = 1 << 16;

        @Override
        public synchronized void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, Math.min(length, MOST_BYTES - count));
        }
    }

    private static final class Screen extends PrintStream {
        Screen(OutputStream sink) {
            super(sink, false, StandardCharsets.UTF_8);
        }

        /** This is how printStackTrace begins, too. */
        @Override
        public void println(Object value) {
            if (value instanceof Throwable caught) {
                Attempts.noteException(caught, false);
            }
            super.println(value);
        }

        @Override
        public void close() {
            flush();
        }
    }

    private static final class Keyboard extends ByteArrayInputStream {
        private PrintStream echo;

        Keyboard() {
            super(new byte[0]);
        }

        void type(String text, PrintStream screen) {
            echo = screen;
            buf = text.getBytes(StandardCharsets.UTF_8);
            pos = 0;
            count = buf.length;
        }

        @Override
        public synchronized int available() {
            return 0; // or a reader would take every line at once
        }

        /** A line at a time, like a terminal, so that a second Scanner still finds its input. */
        @Override
        public synchronized int read(byte[] into, int offset, int length) {
            int end = pos;
            while (end < count - 1 && buf[end] != '\n') {
                end++;
            }
            int read = super.read(into, offset, Math.min(length, end + 1 - pos));
            ranOut |= read < 0;
            if (echo != null && read > 0) {
                echo.write(into, offset, read);
            }
            return read;
        }
    }
}
