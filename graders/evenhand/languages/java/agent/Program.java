package evenhand;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The student's classes. A new Program has new static state. */
final class Program extends ClassLoader {
    /** What reflection has found in these classes, which is slow to find again. */
    final Map<List<Object>, Executable> chosen = new HashMap<>();
    final Map<String, Field> constants = new HashMap<>();
    final Map<Class<?>, Field[]> fields = new HashMap<>();

    private final Map<String, Code> classes;
    private final Map<?, ?> files;
    private final List<Class<?>> defined = new ArrayList<>();
    private boolean hasInitialisers;
    private boolean namesExec;

    private record Code(byte[] bytes, boolean hasInitialiser, boolean namesExec) {
        static Code of(byte[] bytes) {
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            try {
                Attempts.noteFileNames(bytes, text);
                return new Code(Surroundings.adapt(bytes, text), text.contains("<clinit>"), text.contains("\0\4exec"));
            } catch (IOException malformed) {
                throw new UncheckedIOException(malformed);
            }
        }
    }

    private Program(Map<String, Code> classes, Map<?, ?> files) {
        super(getPlatformClassLoader());
        this.classes = classes;
        this.files = files;
    }

    /** The request has the bytes of all `classes`, and the `files` of those that the student wrote. */
    static Program of(Map<?, ?> request) {
        Map<String, Code> classes = new HashMap<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) request.get("classes")).entrySet()) {
            classes.put((String) entry.getKey(), Code.of(Base64.getDecoder().decode((String) entry.getValue())));
        }
        return new Program(classes, (Map<?, ?>) request.get("files"));
    }

    /**
     * The same classes, with their static state as it was at first. Where none has a static initialiser, every
     * variable began as zero or null, and the classes can keep their compiled code.
     */
    synchronized Program afresh() {
        try {
            for (int i = 0; i < defined.size() && !hasInitialisers; i++) { // looking at fields may load more
                for (Field field : defined.get(i).getDeclaredFields()) {
                    if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
                        field.setAccessible(true);
                        field.set(null, Array.get(Array.newInstance(field.getType(), 1), 0));
                    }
                }
            }
        } catch (IllegalAccessException | LinkageError unusable) {
            return new Program(classes, files);
        }
        return hasInitialisers ? new Program(classes, files) : this;
    }

    /** The student's file that declares a class, or null. */
    String fileOf(String className) {
        return (String) files.get(className);
    }

    boolean isStudents(Class<?> type) {
        return type != null && type.getClassLoader() == this && files.containsKey(type.getName());
    }

    boolean isSupplied(Class<?> type) {
        return type.getClassLoader() == this && !isStudents(type);
    }

    Class<?> named(Object id) {
        try {
            return loadClass((String) id);
        } catch (ClassNotFoundException absent) {
            throw new Refusal("missing", "There is no class " + id + ".");
        }
    }

    /** The student's resources lie in the working folder, under their class-path names. */
    @Override
    protected URL findResource(String name) {
        File file = new File(".", name);
        try {
            return file.exists() ? file.toURI().normalize().toURL() : null;
        } catch (MalformedURLException unusable) {
            return null;
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!classes.containsKey(name)) {
            Attempts.noteClass(name, namesExec);
            if (name.equals(Surroundings.class.getName())) {
                return Surroundings.class;
            }
            return name.equals(Broken.class.getName()) ? Broken.class : Class.forName(name, false, getParent());
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            Code code = classes.get(name);
            hasInitialisers |= code.hasInitialiser;
            namesExec |= code.namesExec;
            Class<?> type = defineClass(name, code.bytes, 0, code.bytes.length);
            defined.add(type);
            return type;
        }
    }
}
