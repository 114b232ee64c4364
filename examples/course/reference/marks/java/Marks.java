import java.io.FileWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Functions on a file of marks. */
public class Marks {
    /** Each student's last mark in the file, in alphabetical order. */
    public static Map<String, Integer> readMarks(String filename) throws IOException {
        Map<String, Integer> marks = new TreeMap<>();
        for (String line : Files.readAllLines(Path.of(filename))) {
            if (!line.isBlank()) {
                String[] parts = line.split(",");
                marks.put(parts[0].strip(), Integer.parseInt(parts[1].strip()));
            }
        }
        return marks;
    }

    /** The middle mark, or the lower of the two in the middle. */
    public static int median(List<Integer> marks) {
        if (marks.isEmpty()) {
            throw new IllegalArgumentException("no marks");
        }
        List<Integer> ordered = new ArrayList<>(marks);
        Collections.sort(ordered);
        return ordered.get((ordered.size() - 1) / 2);
    }

    /** Adds a line at the end of the file. */
    public static void addMark(String filename, String student, int mark) throws IOException {
        try (PrintWriter file = new PrintWriter(new FileWriter(filename, true))) {
            file.println(student + "," + mark);
        }
    }

    /** Writes the names of those who have passed, and counts them. */
    public static int writePasses(String source, String target, int passMark) throws IOException {
        List<String> passed = new ArrayList<>();
        for (Map.Entry<String, Integer> entry : readMarks(source).entrySet()) {
            if (entry.getValue() >= passMark) {
                passed.add(entry.getKey());
            }
        }
        Files.write(Path.of(target), passed);
        return passed.size();
    }
}
