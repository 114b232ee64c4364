package evenhand;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns objects into bounded plain data, and numbers those that stay behind. */
final class Encoder {
    private static final int DEEPEST = 40;
    private static final int MOST_OBJECTS = 300;
    private static final int LONGEST_INTEGER = 14_000; // bits: Python refuses to read many more in decimal

    private final Program program;
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final List<Object> objects = new ArrayList<>();
    private final List<Object> met = new ArrayList<>();
    private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());
    private long room;

    Encoder(Program program) {
        this.program = program;
    }

    static Refusal tooLarge() {
        return new Refusal("reply", "The answer is too large to send.");
    }

    /** Starts an answer of at most `limit` characters. */
    void begin(long limit) {
        room = limit;
        met.clear();
        open.clear();
    }

    Object object(long ref) {
        if (ref < 1 || ref > objects.size()) {
            throw new Refusal("agent_error", "There is no object " + ref + ".");
        }
        return objects.get((int) ref - 1);
    }

    Object encode(Object value) {
        room -= value instanceof String text ? text.length() + 2 : 2;
        if (room < 0 || open.size() > DEEPEST) {
            throw tooLarge();
        }
        if (value == null || value instanceof String || value instanceof Boolean || value instanceof Integer
                || value instanceof Long || value instanceof Short || value instanceof Byte) {
            return value;
        }
        if (value instanceof Character) {
            return value.toString();
        }
        if (value instanceof Double || value instanceof Float) {
            double real = ((Number) value).doubleValue();
            return Double.isFinite(real) ? value : Json.object("float", real > 0 ? "inf" : real < 0 ? "-inf" : "nan");
        }
        if (value instanceof Enum<?> constant) {
            return Json.object("static", constant.getDeclaringClass().getName(), "name", constant.name());
        }
        boolean builtIn = value.getClass().isArray()
            || value.getClass().getClassLoader() != program && (value instanceof Collection || value instanceof Map);
        // A collection that holds itself is sent by number the second time.
        if (!builtIn || !open.add(value)) {
            return value.getClass().getClassLoader() == null ? libraryValue(value) : reference(value);
        }
        Object encoded = value instanceof Map<?, ?> map
            ? Json.object("map", entries(map))
            : Json.object(value instanceof Set ? "set" : "list", items(value));
        open.remove(value);
        return encoded;
    }

    private Object libraryValue(Object value) {
        if (value instanceof BigInteger whole) {
            room -= whole.bitLength() / 4;
            if (room < 0) {
                throw tooLarge();
            }
            return whole.bitLength() > LONGEST_INTEGER ? Json.object("int", whole.toString(16)) : whole;
        }
        Object tagged = Tagged.json(value);
        return tagged == null ? reference(value) : tagged;
    }

    List<Object> items(Object value) {
        List<Object> items = new ArrayList<>();
        if (value != null && value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(encode(Array.get(value, i)));
            }
        } else {
            for (Iterator<?> rest = Operators.iterator(value); rest.hasNext(); ) {
                items.add(encode(rest.next()));
            }
        }
        return items;
    }

    /** The answer to `fields`. Without a `target`, only the static ones. */
    Map<String, Object> survey(Class<?> type, Object target) throws IllegalAccessException {
        List<Object> own = new ArrayList<>();
        List<Object> shared = new ArrayList<>();
        for (Field field : fieldsOf(type)) {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            if (isStatic) {
                shared.add(field.getName());
            }
            if (target != null || isStatic) {
                own.add(Arrays.asList(field.getName(), encode(field.get(target))));
            }
        }
        Map<Integer, Object> reached = new LinkedHashMap<>();
        for (int i = 0; i < met.size() && reached.size() < MOST_OBJECTS; i++) {
            Object next = met.get(i);
            Integer number = numbers.get(next);
            if (!reached.containsKey(number) && program.isStudents(next.getClass())) {
                reached.put(number, instanceFields(next));
            }
        }
        Map<String, Object> answer = Json.object("value", Json.object("map", own), "objects", reached);
        if (!shared.isEmpty()) {
            answer.put("static", shared);
        }
        return answer;
    }

    private Map<String, Object> instanceFields(Object target) throws IllegalAccessException {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Field field : fieldsOf(target.getClass())) {
            if (!Modifier.isStatic(field.getModifiers())) {
                values.put(field.getName(), encode(field.get(target)));
            }
        }
        return values;
    }

    private Field[] fieldsOf(Class<?> type) {
        Field[] known = program.fields.get(type);
        if (known == null) {
            List<Field> fields = new ArrayList<>();
            Set<String> names = new HashSet<>();
            for (Class<?> owner = type; program.isStudents(owner); owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!field.isSynthetic() && names.add(field.getName())) {
                        field.setAccessible(true);
                        fields.add(field);
                    }
                }
            }
            known = fields.toArray(new Field[0]);
            program.fields.put(type, known);
        }
        return known;
    }

    private List<Object> entries(Map<?, ?> map) {
        List<Object> pairs = new ArrayList<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            pairs.add(Arrays.asList(encode(entry.getKey()), encode(entry.getValue())));
        }
        return pairs;
    }

    private Object reference(Object value) {
        Integer number = numbers.get(value);
        if (number == null) {
            objects.add(value);
            number = objects.size();
            numbers.put(value, number);
        }
        met.add(value);
        Class<?> type = value.getClass();
        String name = program.isStudents(type) && !type.isAnonymousClass() ? type.getSimpleName() : type.getName();
        if (type.isHidden()) {
            name = "function"; // a lambda's own name holds an address
        }
        room -= name.length() + 18;
        return Json.object("ref", number, "class", name);
    }
}
