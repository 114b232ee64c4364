package evenhand;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The pipes to the grader, out of the reach of System.setIn and System.setOut. */
final class Channel {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final BufferedReader in =
        new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
    private final String marker;

    Channel() throws IOException {
        marker = in.readLine();
    }

    /** The next request, or null once the grader has gone. */
    Map<?, ?> receive() throws IOException {
        String line = in.readLine();
        return line == null ? null : Json.read(line);
    }

    void send(String json) throws IOException {
        byte[] line = (marker + json + "\n").getBytes(StandardCharsets.UTF_8);
        print(line, 0, line.length);
    }

    /** Synchronised, so that a student's thread cannot print into the middle of an answer. */
    synchronized void print(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
    }
}
