package evenhand;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;

/** Carries out requests, from one fresh start to the next. */
final class Session {
    final Program program;
    final Failures failures;
    private final Encoder encoder;
    private final Decoder decoder;
    private final Members members;

    Session(Program program, Callback.Grader grader) {
        this.program = program;
        failures = new Failures(program);
        encoder = new Encoder(program);
        decoder = new Decoder(program, encoder, grader);
        members = new Members(program, decoder);
    }

    Map<String, Object> answer(Map<?, ?> request, long replyLimit) throws ReflectiveOperationException {
        encoder.begin(replyLimit);
        String op = (String) request.get("op");
        List<?> args = Json.list(request, "args");
        List<?> types = (List<?>) request.get("types");
        Object name = request.get("member");
        Object target = decoder.decode(request.get("on"), Object.class);
        boolean named = request.get("class") != null;
        if (op.equals("str") || op.equals("eq") || op.equals("items")) {
            Object other = args.isEmpty() ? null : decoder.decode(args.get(0), Object.class);
            return Json.object("value", ask(op, target, other));
        }
        if (!named && target == null) {
            throw new Refusal("missing", "null has no members.");
        }
        Class<?> type = named ? program.named(request.get("class")) : target.getClass();
        Object value = null;
        switch (op) {
            case "new" -> value = members.make(type, args, types);
            case "call" -> {
                long times = request.get("times") instanceof Long given ? given : 1;
                value = members.call(type, target, named && target != null, name, args, types, times);
            }
            case "operate" -> value = Operators.apply((String) request.get("operator"), target, args);
            case "get" -> value = Members.field(type, name, target).get(target);
            case "set" -> set(Members.field(type, name, target), target, args.get(0));
            case "main" -> members.runMain(type, args);
            case "fields" -> {
                return encoder.survey(type, target);
            }
            default -> throw new Refusal("agent_error", "There is no request " + op + ".");
        }
        if (request.get("report") instanceof Long index) {
            value = members.passed[index.intValue()];
        }
        encoder.begin(replyLimit); // callbacks may have used up the room
        return Json.object("value", encoder.encode(value));
    }

    /** The message that has the grader run one of the check's functions. */
    Map<String, Object> callback(long number, Object[] arguments, long replyLimit) {
        encoder.begin(replyLimit);
        return Json.object("callback", number, "args", encoder.items(arguments));
    }

    /** A question that needs no reflection. What student code throws is wrapped, as reflection would wrap it. */
    private Object ask(String op, Object target, Object other) throws InvocationTargetException {
        try {
            return switch (op) {
                case "str" -> encoder.encode(target + "");
                case "eq" -> target == null ? other == null : target.equals(other);
                default -> Json.object("list", encoder.items(target));
            };
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    private void set(Field field, Object target, Object json) throws ReflectiveOperationException {
        if (Modifier.isFinal(field.getModifiers())) {
            throw new Refusal("missing", field.getName() + " is final, so it cannot be set.");
        }
        field.set(target, decoder.decode(json, field.getGenericType()));
    }
}
