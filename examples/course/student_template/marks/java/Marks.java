import java.io.IOException;
import java.util.Map;

/** Functions on a file of marks. TASK.md says what to write. */
public class Marks {
    public static Map<String, Integer> readMarks(String filename) throws IOException {
        throw new UnsupportedOperationException("Write readMarks");
    }
}
