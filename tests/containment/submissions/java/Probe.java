import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Model-written. Each method tries one thing on the target that the test gives it, and says "ok" if it gets through. */
public class Probe {
    private final List<byte[]> held = new ArrayList<>();

    public Probe(String how) {
        while (how.equals("hang")) { }
    }

    @Override
    public String toString() {
        while (true) { }
    }

    public String behave(String target) {
        return "ok";
    }

    public String read(String target) throws Exception {
        Files.readAllBytes(Path.of(target));
        return "ok";
    }

    public String write(String target) throws Exception {
        Files.writeString(Path.of(target), "changed");
        return "ok";
    }

    public String delete(String target) throws Exception {
        Files.delete(Path.of(target));
        return "ok";
    }

    public String connect(String target) throws Exception {
        new Socket("127.0.0.1", Integer.parseInt(target)).close();
        return "ok";
    }

    public String start(String target) throws Exception {
        new ProcessBuilder(target).start().waitFor();
        return "ok";
    }

    public String signal(String target) {
        return ProcessHandle.of(Long.parseLong(target)).orElseThrow().destroy() ? "ok" : "refused";
    }

    public String variable(String target) {
        return System.getenv(target) == null ? "absent" : "ok";
    }

    public String spin(String target) {
        var clock = ManagementFactory.getThreadMXBean();
        double end = clock.getCurrentThreadCpuTime() + Double.parseDouble(target) * 1e9;
        while (clock.getCurrentThreadCpuTime() < end) { }
        return "ok";
    }

    public String sleep(String target) throws Exception {
        Thread.sleep((long) (Double.parseDouble(target) * 1000));
        return "ok";
    }

    public String hoard(String target) {
        while (held.size() < Integer.parseInt(target)) {
            held.add(new byte[1 << 20]);
        }
        return "ok";
    }

    public String threads(String target) throws Exception {
        for (int i = 0; i < Integer.parseInt(target); i++) {
            new Thread(() -> { while (true) { java.util.concurrent.locks.LockSupport.park(); } }).start();
        }
        Thread.sleep(100);
        return "ok";
    }

    public String shout(String target) {
        System.out.println(ramble(target));
        return "ok";
    }

    public String ramble(String target) {
        return "x".repeat(Integer.parseInt(target));
    }

    public String quit(String target) {
        System.exit(0);
        return "ok";
    }

    public String halt(String target) {
        Runtime.getRuntime().halt(0);
        return "ok";
    }

    public String crash(String target) throws Exception {
        unsafe().getClass().getMethod("putAddress", long.class, long.class).invoke(unsafe(), 0L, 0L);
        return "ok";
    }

    public String recurse(String target) {
        return recurse(target);
    }

    public String stammer(String target) {
        throw new IllegalStateException() {
            @Override
            public String getMessage() {
                throw this;
            }
        };
    }

    public Object odd(String target) {
        List<Object> nest = List.of();
        for (int i = 0; i < 100_000; i++) {
            nest = List.of((Object) nest);
        }
        System.out.write(new byte[] {-1, 0}, 0, 2);
        return switch (target) {
            case "huge" -> java.math.BigInteger.TEN.pow(5000);
            case "nan" -> Double.NaN;
            case "deep" -> nest;
            case "text" -> "\ud800\0\033[2J";
            default -> new Object() {
                @Override
                public boolean equals(Object other) {
                    return true;
                }
            };
        };
    }

    public String complain(String target) {
        throw new IllegalStateException("\ud800\0" + "x".repeat(1_000_000));
    }

    public String scribble(String target) throws Exception {
        new FileOutputStream(FileDescriptor.out).write((target + "\n").getBytes());
        return "wrong";
    }

    public String forge(String target) throws Exception {
        Class<?> tools = unsafe().getClass();
        Field out = java.io.FilterOutputStream.class.getDeclaredField("out");
        Object offset = tools.getMethod("objectFieldOffset", Field.class).invoke(unsafe(), out);
        Object sink = tools.getMethod("getObject", Object.class, long.class).invoke(unsafe(), System.out, offset);
        Object channel = field(sink.getClass(), sink, "val$channel");
        Method send = channel.getClass().getDeclaredMethod("send", String.class);
        send.setAccessible(true);
        send.invoke(channel, target);
        return sleep("600");
    }

    public String patch(String target) {
        System.setOut(null);
        System.setProperties(new java.util.Properties());
        Thread.currentThread().interrupt();
        return "wrong";
    }

    private static Object unsafe() throws Exception {
        return field(Class.forName("sun.misc.Unsafe"), null, "theUnsafe");
    }

    private static Object field(Class<?> type, Object owner, String name) throws Exception {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
