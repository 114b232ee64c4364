package evenhand;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** The pipes to the grader, out of the reach of System.setIn and System.setOut. */
final class Channel {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final InputStream in = new FileInputStream(FileDescriptor.in);
    private byte[] unread = new byte[1 << 13];
    private int count;
    private final String marker;

    Channel() throws IOException {
        marker = readLine();
    }

    boolean isIdle() throws IOException {
        return count == 0 && in.available() == 0;
    }

    /** The next request, or null once the grader has gone. */
    Map<?, ?> receive() throws IOException {
        String line = readLine();
        return line == null ? null : Json.read(line);
    }

    /** Not a BufferedReader: warming up its layers would take a tenth of an agent's time. */
    private String readLine() throws IOException {
        int end = 0;
        while (end == count || unread[end] != '\n') {
            if (end < count) {
                end++;
                continue;
            }
            if (count == unread.length) {
                unread = Arrays.copyOf(unread, 2 * count);
            }
            int read = in.read(unread, count, Math.min(unread.length - count, 1 << 13));
            if (read < 0) {
                return null;
            }
            count += read;
        }
        String line = new String(unread, 0, end, StandardCharsets.UTF_8);
        count -= end + 1;
        System.arraycopy(unread, end + 1, unread, 0, count);
        return line;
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
