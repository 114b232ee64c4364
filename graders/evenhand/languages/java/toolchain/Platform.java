package evenhand;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** The classes of the JDK and the course's JARs. Each package is listed once: that is a quarter of a compilation. */
final class Platform extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final Map<List<Object>, List<JavaFileObject>> packages = new HashMap<>();
    private final Map<JavaFileObject, String> names = new IdentityHashMap<>();
    private List<?> jars = List.of();

    Platform(JavaCompiler javac) throws IOException {
        super(javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8));
        fileManager.setLocation(StandardLocation.CLASS_PATH, List.of());
        fileManager.setLocation(StandardLocation.SOURCE_PATH, List.of());
    }

    /** Makes these paths the class path. */
    void use(List<?> paths) throws IOException {
        if (!paths.equals(jars)) {
            List<File> files = new ArrayList<>();
            for (Object path : paths) {
                files.add(new File((String) path));
            }
            fileManager.setLocation(StandardLocation.CLASS_PATH, files);
            jars = paths;
        }
    }

    @Override
    public Iterable<JavaFileObject> list(Location place, String name, Set<JavaFileObject.Kind> kinds, boolean deep)
            throws IOException {
        List<?> path = place == StandardLocation.CLASS_PATH ? jars : List.of();
        List<Object> key = List.of(place, name, Set.copyOf(kinds), deep, path);
        List<JavaFileObject> files = packages.get(key);
        if (files == null) {
            files = new ArrayList<>();
            for (JavaFileObject file : super.list(place, name, kinds, deep)) {
                files.add(file);
                names.put(file, super.inferBinaryName(place, file));
            }
            if (!files.isEmpty()) { // students' packages are empty here, and have no end of names
                packages.put(key, files);
            }
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location place, JavaFileObject file) {
        String name = names.get(file);
        return name == null ? super.inferBinaryName(place, file) : name;
    }
}
