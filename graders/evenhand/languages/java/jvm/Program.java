package evenhand;

import java.util.Base64;
import java.util.Map;

/** One life of the student's classes. A new one has new static state. */
final class Program extends ClassLoader {
    private final Map<?, ?> classes;
    private final Map<?, ?> files;

    /** The code has the bytes of all `classes`, and the `files` of those that the student wrote. */
    Program(Map<?, ?> code) {
        super(getPlatformClassLoader());
        classes = (Map<?, ?>) code.get("classes");
        files = (Map<?, ?>) code.get("files");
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
            return defineClass(name, bytes, 0, bytes.length);
        }
    }
}
