package evenhand;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The names and texts in a class file (JVMS 4.4). A name can be pointed elsewhere without moving any code. */
final class ConstantPool {
    private static final int COUNT_AT = 8;
    private static final int TEXT = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int STRING = 8;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    // The length of an entry after its tag, by tag.
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private final ByteBuffer file;
    private final int[] starts;
    private final int end;
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private int count;

    ConstantPool(byte[] classFile) {
        file = ByteBuffer.wrap(classFile.clone());
        count = file.getChar(COUNT_AT);
        starts = new int[count];
        int at = COUNT_AT + 2;
        for (int index = 1; index < count; index++) {
            int tag = file.get(at);
            starts[index] = at;
            at += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(at + 1) : 0);
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        end = at;
    }

    List<String> literals() throws IOException {
        List<String> literals = new ArrayList<>();
        for (int at : starts) {
            if (file.get(at) == STRING) {
                literals.add(text(at + 1));
            }
        }
        return literals;
    }

    void replaceLiteral(String literal, String replacement) throws IOException {
        for (int at : starts) {
            if (file.get(at) == STRING && text(at + 1).equals(literal)) {
                file.putChar(at + 1, addText(replacement));
            }
        }
    }

    /** Makes each use of the static member `owner.name` one of the member of that name in `heir`. */
    void redirect(String owner, String name, Class<?> heir) throws IOException {
        for (int at : starts) {
            boolean isMember = file.get(at) == FIELD || file.get(at) == METHOD;
            if (isMember && text(follow(at + 3) + 1).equals(name) && text(follow(at + 1) + 1).equals(owner)) {
                char heirName = addText(heir.getName().replace('.', '/'));
                added.write(CLASS);
                new DataOutputStream(added).writeChar(heirName);
                file.putChar(at + 1, (char) count++);
            }
        }
    }

    byte[] classFile() {
        file.putChar(COUNT_AT, (char) count);
        return ByteBuffer.allocate(file.capacity() + added.size())
            .put(file.array(), 0, end).put(added.toByteArray()).put(file.array(), end, file.capacity() - end).array();
    }

    private char addText(String text) throws IOException {
        added.write(TEXT);
        new DataOutputStream(added).writeUTF(text);
        return (char) count++;
    }

    /** Where the entry starts whose index stands at `at`. */
    private int follow(int at) {
        return starts[file.getChar(at)];
    }

    private String text(int at) throws IOException {
        return new DataInputStream(new ByteArrayInputStream(file.array(), follow(at) + 1, end)).readUTF();
    }
}
