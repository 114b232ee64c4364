package evenhand;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Notes what student code tries that the sandbox may refuse. Java has no hook for this, so it is told from the
 * classes that the code loads, the exceptions that it throws, prints or catches, and the file names that it holds.
 */
final class Attempts {
    private static final int MOST_NOTED = 20;
    private static final int MOST_CAUSES = 5;
    private static final int LONGEST_PATH = 200;
    private static final Map<String, String> KINDS = Map.ofEntries(
        Map.entry("java.lang.ProcessBuilder", "program"),
        Map.entry("java.net.Socket", "socket"),
        Map.entry("java.net.ServerSocket", "socket"),
        Map.entry("java.net.DatagramSocket", "socket"),
        Map.entry("java.net.HttpURLConnection", "socket"),
        Map.entry("java.net.http.HttpClient", "socket"),
        Map.entry("java.nio.channels.SocketChannel", "socket"),
        Map.entry("java.awt.Desktop", "window"),
        Map.entry("java.awt.Frame", "window"),
        Map.entry("javax.swing.JDialog", "window"),
        Map.entry("javax.swing.JFileChooser", "window"),
        Map.entry("javax.swing.JFrame", "window"),
        Map.entry("javax.swing.JOptionPane", "window"));
    private static final Map<List<String>, Map<String, Object>> NOTED = new LinkedHashMap<>();

    static volatile Program program;

    private Attempts() { }

    /** What has been noted since the last time. */
    static synchronized List<Object> take() {
        List<Object> noted = new ArrayList<>(NOTED.values());
        NOTED.clear();
        return noted;
    }

    static synchronized void note(String kind, String path, Map<String, Object> details) {
        details.put("kind", kind);
        if (!path.isEmpty()) {
            details.put("path", path);
        }
        if (NOTED.size() < MOST_NOTED || details.containsKey("thrown")) {
            NOTED.put(List.of(kind, path), details);
        }
    }

    /** The JVM asks for a class when a line first needs it. */
    static void noteClass(String name, boolean namesExec) {
        String kind = namesExec && name.equals("java.lang.Runtime") ? "program" : KINDS.get(name);
        if (kind != null) {
            Map<String, Object> place = place(new Throwable().getStackTrace());
            if (!place.isEmpty()) {
                note(kind, "", place);
            }
        }
    }

    /** A program may test whether a file is there, which leaves no sign, so each name of an absent file counts. */
    static void noteFileNames(byte[] classFile, String text) throws IOException {
        if (text.contains("java/io/File") || text.contains("java/nio/file/")) {
            for (String literal : new ConstantPool(classFile).literals()) {
                int dot = literal.lastIndexOf('.');
                boolean hasSuffix = dot > 0 && dot < literal.length() - 1 && literal.indexOf(' ', dot) < 0;
                if (hasSuffix && literal.length() < LONGEST_PATH && !new File(literal).exists()) {
                    note("file", literal, Json.object());
                }
            }
        }
    }

    /** `escaped` is whether it ended the call. Only the JDK's own exceptions are asked anything but their cause. */
    static void noteException(Throwable outermost, boolean escaped) {
        Throwable thrown = outermost;
        for (int depth = 0; thrown != null && depth < MOST_CAUSES; depth++) {
            if (thrown.getClass().getClassLoader() == null) {
                StackTraceElement[] frames = thrown.getStackTrace();
                String kind = kindOf(thrown, frames);
                if (kind != null) {
                    Map<String, Object> details = place(frames);
                    if (escaped) {
                        details.put("thrown", true);
                    }
                    note(kind, kind.equals("file") || kind.equals("write") ? pathOf(thrown) : "", details);
                    return;
                }
            }
            thrown = causeOf(thrown);
        }
    }

    private static String kindOf(Throwable thrown, StackTraceElement[] frames) {
        if (isAboutWindows(thrown, frames)) {
            return "window";
        }
        if (thrown instanceof NullPointerException
            && String.valueOf(thrown.getMessage()).contains("java.io.Console.")) {
            return "terminal";
        }
        if (!(thrown instanceof IOException)) {
            return null;
        }
        if (thrown instanceof SocketException || thrown instanceof UnknownHostException) {
            return "socket";
        }
        if (passes(frames, "java.lang.ProcessBuilder")) {
            return "program";
        }
        if (!(thrown instanceof FileNotFoundException || thrown instanceof FileSystemException)) {
            return null;
        }
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof NoSuchFileException || message.contains("(No such file")) {
            return "file";
        }
        boolean isDenied = thrown.getClass().getName().equals("java.nio.file.AccessDeniedException")
            || message.contains("Permission denied") || message.contains("Operation not permitted");
        boolean writes = passes(frames, "java.io.FileOutputStream") || passes(frames, "java.nio.file.Files.create")
            || passes(frames, "java.nio.file.Files.newOutputStream");
        return isDenied && writes ? "write" : null;
    }

    /** Swing may give up earlier than the window, when it cannot load its fonts or its libraries. */
    private static boolean isAboutWindows(Throwable thrown, StackTraceElement[] frames) {
        for (int i = 0; i < frames.length && program.fileOf(frames[i].getClassName()) == null; i++) {
            if (KINDS.getOrDefault(frames[i].getClassName(), "").equals("window")) {
                return true;
            }
        }
        if (thrown instanceof LinkageError || thrown instanceof InternalError) {
            String message = String.valueOf(thrown.getMessage());
            return passes(frames, "java.awt.") || passes(frames, "javax.swing.")
                || message.contains("class java.awt.") || message.contains("class javax.swing.");
        }
        return thrown.getClass().getName().equals("java.awt.HeadlessException");
    }

    private static String pathOf(Throwable thrown) {
        if (thrown instanceof FileSystemException problem) {
            return String.valueOf(problem.getFile());
        }
        String message = thrown.getMessage();
        return message.substring(0, Math.max(0, message.lastIndexOf(" (")));
    }

    private static Throwable causeOf(Throwable thrown) {
        try {
            return thrown.getCause();
        } catch (Throwable overridden) {
            return null;
        }
    }

    private static boolean passes(StackTraceElement[] frames, String prefix) {
        for (StackTraceElement frame : frames) {
            if ((frame.getClassName() + "." + frame.getMethodName()).startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** The student's innermost line, or nothing. */
    private static Map<String, Object> place(StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            String file = program.fileOf(frame.getClassName());
            if (file != null) {
                return Json.object("file", file, "line", frame.getLineNumber());
            }
        }
        return Json.object();
    }
}
