package evenhand;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * Runs student code on request, as docs/agents.md describes.
 * Lambdas are avoided here and in what it uses, because the first one costs a good part of a start.
 */
final class Agent implements Runnable, Callback.Grader {
    private static final long STACK_BYTES = 8 << 20;
    private static final long THREAD_WAIT_MILLIS = 1000;
    private static final long AHEAD_NANOS = 20_000_000; // after which the requests that were sent along are dropped

    private final Channel channel = new Channel();
    private final Console console = new Console(channel);
    private long replyLimit = 1 << 20;
    private volatile Session session =
        new Session(Program.of(Json.object("classes", Map.of(), "files", Map.of())), this);
    private final Object turn = new Object(); // held by the thread that talks to the grader
    private boolean owesAnswer;
    private volatile boolean runsMain;
    private byte[] reserve = new byte[1 << 19]; // let go to make room for the answer when memory runs out

    private Agent() throws IOException { }

    public static void main(String[] args) throws IOException {
        Agent agent = new Agent();
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                agent.reportExit();
            }
        });
        new Thread(new ThreadGroup("student"), agent, "main", STACK_BYTES).start();
    }

    @Override
    public void run() {
        int status = 1;
        try {
            for (Map<?, ?> request = channel.receive(); request != null; request = channel.receive()) {
                serve(request);
            }
            status = 0;
        } catch (IOException graderGone) {
            status = 0;
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    /** Answers a request and, for as long as all goes well and quickly, those that are sent along with it. */
    private void serve(Map<?, ?> first) throws IOException {
        List<?> then = Json.list(first, "then");
        long began = System.nanoTime();
        boolean goesOn = true;
        for (int done = 0; goesOn; done++) {
            synchronized (this) {
                owesAnswer = true;
            }
            Map<String, Object> answer = answer(done == 0 ? first : (Map<?, ?>) then.get(done - 1));
            synchronized (turn) {
                goesOn = reply(answer, done < then.size() && System.nanoTime() - began < AHEAD_NANOS);
            }
        }
    }

    /** Asks the grader to run a function of the check's, and answers the requests that the function makes. */
    @Override
    public Map<?, ?> callBack(long number, Object[] arguments) throws Throwable {
        synchronized (turn) {
            if (!owesAnswer) {
                throw new IllegalStateException("The check's function was called after the check's call had ended.");
            }
            Map<String, Object> message = session.callback(number, arguments, replyLimit);
            Throwable latest = null;
            while (true) {
                channel.send(Json.write(message));
                Map<?, ?> request = channel.receive();
                if (request == null) {
                    Runtime.getRuntime().halt(0);
                }
                if (request.get("op").equals("return")) {
                    if (Boolean.TRUE.equals(request.get("rethrow")) && latest != null) {
                        throw latest;
                    }
                    return request;
                }
                try {
                    message = session.answer(request, replyLimit);
                } catch (Throwable thrown) {
                    latest = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
                    message = Json.object("error", session.failures.describe(thrown));
                }
            }
        }
    }

    private Map<String, Object> answer(Map<?, ?> request) {
        Map<String, Object> answer;
        Broken.reached = null;
        try {
            answer = carryOut(request);
        } catch (Throwable thrown) {
            Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            if (cause instanceof OutOfMemoryError) {
                reserve = null;
            }
            if (cause instanceof Surroundings.End) {
                answer = Json.object("value", null);
            } else {
                Attempts.noteException(thrown, true);
                answer = Json.object("error", session.failures.describe(thrown));
            }
        }
        if (Broken.reached != null) {
            answer = Json.object("error", session.failures.describe(Broken.reached));
        }
        Thread.interrupted();
        if (reserve == null || Thread.activeCount() > 1 && !otherThreads().isEmpty()) {
            answer.put("needs_restart", true);
        }
        return answer;
    }

    private Map<String, Object> carryOut(Map<?, ?> request) throws ReflectiveOperationException {
        boolean load = "load".equals(request.get("op"));
        if (load) {
            replyLimit = request.get("reply_limit") instanceof Long limit ? limit : replyLimit;
        }
        boolean fresh = Boolean.TRUE.equals(request.get("fresh"));
        if (load || fresh) {
            session = new Session(load ? Program.of(request) : session.program.afresh(), this);
            Attempts.program = session.program;
            Locale.setDefault(Locale.US);
            // The JDK finds some of its own parts, such as the default random generator, through this loader.
            Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
        }
        String input = (String) request.get("input");
        console.attach(input, Boolean.TRUE.equals(request.get("echo")));
        if (load) {
            return Json.object("value", List.of());
        }
        Surroundings.attach(input == null && fresh ? "" : input);
        Surroundings.callingMain = "main".equals(request.get("member")) ? Thread.currentThread() : null;
        runsMain = "main".equals(request.get("op"));
        Map<String, Object> answer = session.answer(request, replyLimit);
        if (runsMain) {
            awaitThreads();
        }
        if (System.out != null) {
            System.out.flush(); // student code may have put a buffer in front
        }
        return answer;
    }

    private static void awaitThreads() {
        long deadline = System.nanoTime() + THREAD_WAIT_MILLIS * 1_000_000;
        for (boolean waiting = true; waiting && System.nanoTime() < deadline; ) {
            waiting = false;
            for (Thread thread : otherThreads()) {
                waiting |= !thread.isDaemon();
            }
            try {
                Thread.sleep(waiting ? 2 : 0);
            } catch (InterruptedException leftOver) {
                waiting = true;
            }
        }
    }

    /** The threads that student code has started. The pool behind parallel streams idles harmlessly. */
    private static List<Thread> otherThreads() {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        List<Thread> others = new ArrayList<>();
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] != Thread.currentThread() && !(threads[i] instanceof ForkJoinWorkerThread)) {
                others.add(threads[i]);
            }
        }
        return others;
    }

    /** Answers the request during which student code ended the program. */
    private void reportExit() {
        Failures failures = session.failures;
        try {
            boolean isNormal = Broken.reached == null && runsMain && Integer.valueOf(0).equals(Surroundings.status);
            Map<String, Object> answer = isNormal
                ? Json.object("value", null)
                : Json.object("error", Broken.reached == null ? failures.exit() : failures.describe(Broken.reached));
            answer.put("needs_restart", true);
            reply(answer, false);
        } catch (IOException graderGone) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Sends the answer, if one is owed. Returns whether the grader was told that another answer follows. */
    private synchronized boolean reply(Map<String, Object> answer, boolean mayGoOn) throws IOException {
        if (!owesAnswer) {
            return false;
        }
        owesAnswer = false;
        List<Object> refused = Attempts.take();
        if (!refused.isEmpty()) {
            answer.put("refused", refused);
        }
        String errors = runsMain ? console.errors(replyLimit / 16) : "";
        if (!errors.isEmpty()) {
            answer.put("stderr", errors);
        }
        String json = Json.write(answer);
        if (json.length() > replyLimit && answer.containsKey("value")) {
            answer.keySet().retainAll(List.of("needs_restart"));
            answer.put("error", session.failures.describe(Encoder.tooLarge()));
            json = Json.write(answer);
        }
        boolean goesOn = mayGoOn && answer.size() == 1 && answer.containsKey("value") && json.length() < replyLimit;
        channel.send(goesOn ? "+".concat(json) : json);
        return goesOn;
    }
}
