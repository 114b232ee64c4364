package evenhand;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * A warm javac, which reads no folder and runs no student code.
 *
 * <p>A request has `sources`, each a name and a text, and may name `jars` and classes to `describe`.
 * The answer has `errors`, whether the sources were `parsed`, and `classes`; or else why the compiler `failed`.
 * Where there are errors, or the sources are `stubbed`, it also has the `inheritance` of the named classes. Meanwhile
 * the compiler prints the index of the source that it is at, to show which one stopped it.
 */
final class Compiler implements TaskListener {
    private static final List<String> OPTIONS = List.of(
        "-proc:none", "-XDstringConcat=inline", "-g", "-Xlint:none", "-nowarn", "-Xmaxerrs", "1000",
        "-XDshould-stop.ifError=FLOW");
    private static final int LONGEST_MESSAGE = 1000;

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final Platform platform = new Platform(javac);
    private URI current;

    private Compiler() throws IOException { }

    public static void main(String[] args) throws IOException, URISyntaxException {
        Compiler compiler = new Compiler();
        Channel channel = new Channel();
        for (Map<?, ?> request = channel.receive(); request != null; request = channel.receive()) {
            channel.send(Json.write(compiler.answer(request)));
        }
    }

    @Override
    public void started(TaskEvent event) {
        URI file = event.getSourceFile() == null ? current : event.getSourceFile().toUri();
        if (file != null && !file.equals(current) && file.getScheme().equals("source")) {
            current = file;
            System.out.println(file.getPath().split("/")[1]);
        }
    }

    private Map<String, Object> answer(Map<?, ?> request) throws IOException, URISyntaxException {
        List<Source> sources = new ArrayList<>();
        for (Object given : Json.list(request, "sources")) {
            List<?> source = (List<?>) given;
            sources.add(new Source(sources.size(), (String) source.get(0), (String) source.get(1)));
        }
        try {
            platform.use(Json.list(request, "jars"));
            return compile(sources, Json.list(request, "describe"), Boolean.TRUE.equals(request.get("stubbed")));
        } catch (RuntimeException | AssertionError | VirtualMachineError failure) {
            return Json.object("failed", String.valueOf(failure.getCause() == null ? failure : failure.getCause()));
        } finally {
            current = null;
        }
    }

    private Map<String, Object> compile(List<Source> sources, List<?> describe, boolean stubbed) throws IOException {
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        Output output = new Output(platform);
        JavacTask task = (JavacTask) javac.getTask(Writer.nullWriter(), output, found, OPTIONS, null, sources);
        task.addTaskListener(this);
        task.parse();
        boolean parsed = errors(found).isEmpty();
        Map<String, Object> inheritance = Map.of();
        if (parsed) {
            Iterable<? extends Element> declared = task.analyze();
            output.inherited = errors(found).isEmpty() ? Inheritance.members(task, declared) : Map.of();
            inheritance = Inheritance.forStubs(task, stubbed || !errors(found).isEmpty() ? describe : List.of());
        }
        if (errors(found).isEmpty()) {
            task.generate();
        }
        return Json.object("parsed", parsed, "errors", errors(found),
            "inheritance", inheritance, "classes", output.classes);
    }

    private static List<Object> errors(DiagnosticCollector<JavaFileObject> found) {
        List<Object> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> error : found.getDiagnostics()) {
            if (error.getKind() == Diagnostic.Kind.ERROR) {
                Source source = error.getSource() instanceof Source own ? own : null;
                String message = error.getMessage(Locale.ROOT);
                errors.add(Json.object(
                    "source", source == null ? null : source.index,
                    "offset", source == null ? 0 : source.codePoints(error.getPosition()),
                    "line", Math.max(1, error.getLineNumber()),
                    "code", error.getCode().replace("compiler.err.", ""),
                    "message", message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))));
            }
        }
        return errors;
    }

    private static final class Source extends SimpleJavaFileObject {
        private final int index;
        private final String text;

        Source(int index, String name, String text) throws URISyntaxException {
            super(new URI("source", null, "/" + index + "/" + name, null), Kind.SOURCE);
            this.index = index;
            this.text = text;
        }

        /** A position as Python counts it. */
        int codePoints(long position) {
            return text.codePointCount(0, (int) Math.max(0, Math.min(position, text.length())));
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** The file is right for whatever class it holds, and is never a module-info or a package-info. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }

    private static final class Output extends ForwardingJavaFileManager<JavaFileManager> {
        private final List<Object> classes = new ArrayList<>();
        private Map<String, List<Object>> inherited = Map.of();

        Output(JavaFileManager platform) {
            super(platform);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location place, String name, JavaFileObject.Kind kind, FileObject from) {
            return new SimpleJavaFileObject(URI.create("class:/output"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            String bytes = Base64.getEncoder().encodeToString(toByteArray());
                            classes.add(Json.object("name", name, "source", ((Source) from).index, "bytes", bytes,
                                "inherited", inherited.getOrDefault(name, List.of())));
                        }
                    };
                }
            };
        }
    }
}
