package evenhand;

import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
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

    private final Map<?, ?> classes;
    private final Map<?, ?> files;
    private final List<Class<?>> defined = new ArrayList<>();
    private boolean hasInitialisers;

    /** The code has the bytes of all `classes`, and the `files` of those that the student wrote. */
    Program(Map<?, ?> code) {
        super(getPlatformClassLoader());
        classes = (Map<?, ?>) code.get("classes");
        files = (Map<?, ?>) code.get("files");
    }

    /**
     * Puts the static state back as it was, and says whether that could be done. Where no class has a static
     * initialiser, every variable began as zero or null, and the classes can keep their compiled code.
     */
    synchronized boolean reset() {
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
            return false;
        }
        return !hasInitialisers;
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

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!classes.containsKey(name)) {
            return name.equals(Broken.class.getName()) ? Broken.class : super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            byte[] bytes = Base64.getDecoder().decode((String) classes.get(name));
            hasInitialisers |= new String(bytes, StandardCharsets.ISO_8859_1).contains("<clinit>");
            Class<?> type = defineClass(name, bytes, 0, bytes.length);
            defined.add(type);
            return type;
        }
    }
}
