package evenhand;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The student's classes. A new Program has new static state. */
final class Program extends ClassLoader {
    /** The test frameworks, which load slowly and keep nothing of a test. Other libraries start afresh. */
    private static final List<String> LASTING =
        List.of("org.junit.", "junit.", "org.hamcrest.", "org.opentest4j.", "org.apiguardian.");

    /** What reflection has found in these classes, which is slow to find again. */
    final Map<List<Object>, Executable> chosen = new HashMap<>();
    final Map<String, Field> constants = new HashMap<>();
    final Map<Class<?>, Field[]> fields = new HashMap<>();

    private final Map<String, Code> classes;
    private final Map<?, ?> files;
    private final URLClassLoader jars; // null where the course has none
    private final List<Class<?>> defined = new ArrayList<>();
    private boolean hasInitialisers;
    private boolean namesExec;

    private record Code(byte[] bytes, boolean hasInitialiser, boolean namesExec) {
        static Code of(byte[] bytes, boolean isLibrary) {
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            try {
                if (!isLibrary) {
                    Attempts.noteFileNames(bytes, text);
                }
                return new Code(Surroundings.adapt(bytes, text), text.contains("<clinit>"), text.contains("\0\4exec"));
            } catch (IOException malformed) {
                throw new UncheckedIOException(malformed);
            }
        }
    }

    private Program(Map<String, Code> classes, Map<?, ?> files, URLClassLoader jars) {
        super(getPlatformClassLoader());
        this.classes = classes;
        this.files = files;
        this.jars = jars;
    }

    /**
     * The request has the bytes of all `classes`, and the `files` of those that the student wrote. It may have the
     * paths of `jars`, and a class whose `warmUp` is to be called before anything is timed.
     */
    static Program of(Map<?, ?> request) {
        Map<String, Code> classes = new ConcurrentHashMap<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) request.get("classes")).entrySet()) {
            byte[] bytes = Base64.getDecoder().decode((String) entry.getValue());
            classes.put((String) entry.getKey(), Code.of(bytes, false));
        }
        URLClassLoader jars = request.get("jars") instanceof List<?> paths ? loaderOf(paths) : null;
        Program program = new Program(classes, (Map<?, ?>) request.get("files"), jars);
        if (request.get("warm_up") instanceof String name) {
            try {
                program.loadClass(name).getMethod("warmUp").invoke(null);
            } catch (ReflectiveOperationException failure) {
                throw new IllegalStateException(failure.getCause());
            }
        }
        return program;
    }

    private static URLClassLoader loaderOf(List<?> paths) {
        URL[] places = new URL[paths.size()];
        for (int i = 0; i < places.length; i++) {
            try {
                places[i] = new File((String) paths.get(i)).toURI().toURL();
            } catch (MalformedURLException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
        return new URLClassLoader(places, getPlatformClassLoader());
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
            return new Program(classes, files, jars);
        }
        return hasInitialisers ? new Program(classes, files, jars) : this;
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
        if (jars != null && jars.findResource(name) != null) {
            return jars.findResource(name);
        }
        File file = new File(".", name);
        try {
            return file.exists() ? file.toURI().normalize().toURL() : null;
        } catch (MalformedURLException unusable) {
            return null;
        }
    }

    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
        return jars == null ? Collections.emptyEnumeration() : jars.findResources(name);
    }

    /** Adds a class to `classes`, if one of the JARs has it. */
    private void takeFromJars(String name) throws ClassNotFoundException {
        URL place = jars.findResource(name.replace('.', '/') + ".class");
        if (place != null) {
            try (InputStream bytes = place.openStream()) {
                classes.put(name, Code.of(bytes.readAllBytes(), true));
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (jars != null && !classes.containsKey(name) && !name.startsWith("java.")) {
            for (String prefix : LASTING) {
                if (name.startsWith(prefix)) {
                    return jars.loadClass(name);
                }
            }
            takeFromJars(name);
        }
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
