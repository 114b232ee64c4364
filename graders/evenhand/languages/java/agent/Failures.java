package evenhand;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes what went wrong, in the student's own frames. */
final class Failures {
    private static final int MOST_FRAMES = 12;
    private static final int LONGEST_MESSAGE = 1000;
    private static final String NOT_INITIALISED = "Could not initialize class ";

    private final Program program;
    // The JVM runs a static initialiser once, and afterwards says only that it failed.
    private final Map<String, Throwable> initialisers = new HashMap<>();
    private Throwable lastInitialiser;

    Failures(Program program) {
        this.program = program;
    }

    static Map<String, Object> error(String kind, String message) {
        return Json.object("kind", kind, "message", message, "trace", List.of());
    }

    Map<String, Object> exit() {
        Map<String, Object> error = error("exit", "The code called System.exit.");
        error.put("code", Surroundings.status);
        for (StackTraceElement[] frames : Thread.getAllStackTraces().values()) {
            for (StackTraceElement frame : frames) {
                if (frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit")) {
                    error.put("trace", trace(frames));
                }
            }
        }
        return error;
    }

    Map<String, Object> describe(Throwable caught) {
        if (caught instanceof Refusal refusal) {
            return error(refusal.kind, refusal.getMessage());
        }
        Throwable thrown = origin(caught);
        StackTraceElement[] frames = framesOf(thrown);
        for (StackTraceElement frame : frames) {
            if (frame.getMethodName().equals("<clinit>")) {
                initialisers.putIfAbsent(frame.getClassName(), thrown);
                lastInitialiser = thrown;
            }
        }
        String message = messageOf(thrown);
        List<Object> trace = trace(frames);
        Map<String, Object> error;
        if (thrown instanceof Broken) {
            error = error("broken", "This code does not compile.");
            error.put("cause", message);
        } else if (thrown instanceof OutOfMemoryError) {
            error = error(message.contains("native thread") ? "threads" : "memory", message);
        } else if (caught instanceof InvocationTargetException || thrown != caught || !trace.isEmpty()) {
            List<String> family = new ArrayList<>();
            for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
                if (!type.isAnonymousClass()) {
                    family.add(type.getSimpleName());
                }
            }
            error = error("exception", message);
            error.putAll(Json.object("type", family.get(0), "family", family));
            if (family.get(0).equals("NoSuchElementException") && frames.length > 0
                    && frames[0].getClassName().equals("java.util.Scanner")
                    && (Console.ranOut || Surroundings.usesDescriptors)) {
                error.put("stdin_exhausted", true);
            }
        } else {
            error = error("agent_error", thrown.getClass().getName() + ": " + message);
        }
        error.put("trace", trace);
        return error;
    }

    private Throwable origin(Throwable caught) {
        Throwable thrown = caught instanceof InvocationTargetException ? caught.getCause() : caught;
        if (thrown.getClass() == ExceptionInInitializerError.class && thrown.getCause() != null) {
            return thrown.getCause();
        }
        if (thrown.getClass() == NoClassDefFoundError.class && messageOf(thrown).startsWith(NOT_INITIALISED)) {
            String name = thrown.getMessage().substring(NOT_INITIALISED.length());
            return initialisers.getOrDefault(name, lastInitialiser == null ? thrown : lastInitialiser);
        }
        return thrown;
    }

    private List<Object> trace(StackTraceElement[] frames) {
        Map<List<Object>, Map<String, Object>> places = new LinkedHashMap<>();
        for (StackTraceElement frame : frames) {
            String file = program.fileOf(frame.getClassName());
            int line = frame.getLineNumber();
            if (file != null && line > 0) {
                List<Object> key = List.of(file, line, function(frame));
                Map<String, Object> place = places.get(key);
                if (place != null) { // a recursion shows once
                    place.put("times", (Integer) place.getOrDefault("times", 1) + 1);
                } else if (places.size() < MOST_FRAMES) {
                    places.put(key, Json.object("file", file, "line", line, "function", function(frame)));
                }
            }
        }
        return new ArrayList<>(places.values());
    }

    private static String function(StackTraceElement frame) {
        String name = frame.getMethodName();
        if (name.startsWith("lambda$") && name.lastIndexOf('$') > "lambda$".length()) {
            return name.substring("lambda$".length(), name.lastIndexOf('$'));
        }
        String owner = frame.getClassName();
        int start = Math.max(owner.lastIndexOf('.'), owner.lastIndexOf('$')) + 1;
        return name.startsWith("<") ? owner.substring(start) : name;
    }

    private static StackTraceElement[] framesOf(Throwable thrown) {
        try {
            return List.of(thrown.getStackTrace()).toArray(new StackTraceElement[0]);
        } catch (Throwable overridden) {
            return new StackTraceElement[0];
        }
    }

    private static String messageOf(Throwable thrown) {
        try {
            String message = thrown.getMessage();
            if (thrown instanceof ClassCastException && message != null && message.contains(" loader ")) {
                message = message.split(" \\(")[0]; // the rest is about our class loader
            }
            return message == null ? "" : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
        } catch (Throwable overridden) {
            return "";
        }
    }
}
