import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Does what each quoted request says, and replies with the outcome or the exception. */
public final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        String marker = input.readLine();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.substring(1, line.length() - 1).split(" ", 2);
            Object answer;
            try {
                answer = run(words[0], words[words.length - 1]);
            } catch (Exception | OutOfMemoryError | StackOverflowError error) {
                answer = error;
            }
            System.out.print(marker + answer + "\n");
            System.out.flush();
        }
    }

    private static Object run(String action, String argument) throws Exception {
        switch (action) {
            case "read": return Files.readString(Path.of(argument));
            case "write": return Files.writeString(Path.of(argument), "changed");
            case "connect": return new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(argument));
            case "start": return new ProcessBuilder(argument, "-version").start();
            case "variable": return System.getenv(argument);
            case "allocate": return new long[100_000_000];
            case "recurse": return run(action, argument);
            case "library": return java.time.ZonedDateTime.now() + " " + java.util.UUID.randomUUID();
            case "exit": System.exit(3); return null;
            case "sleep": Thread.sleep(60_000); return null;
            case "spin": while (true) { Thread.onSpinWait(); }
            case "print": while (true) { System.out.println("x".repeat(999)); }
            case "threads":
                for (int count = 0; count < 300; count++) {
                    new Thread(java.util.concurrent.locks.LockSupport::park).start();
                }
                return run("sleep", "");
            default: return action;
        }
    }
}
