package evenhand;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Turns plain data into the types that parameters want. */
final class Decoder {
    private static final List<Class<?>> LISTS =
        List.of(ArrayList.class, LinkedList.class, LinkedHashSet.class, TreeSet.class);
    private static final List<Class<?>> SETS = List.of(LinkedHashSet.class, TreeSet.class, ArrayList.class);
    private static final List<Class<?>> MAPS = List.of(LinkedHashMap.class, TreeMap.class);

    private final Program program;
    private final Encoder encoder;
    private final Callback.Grader grader;
    private final Map<List<Object>, Object> loans = new HashMap<>(); // the check's functions and readers

    /** How far the last arguments were from their parameters' types. The nearest overload wins. */
    int distance;

    Decoder(Program program, Encoder encoder, Callback.Grader grader) {
        this.grader = grader;
        this.program = program;
        this.encoder = encoder;
    }

    /** Arguments for the parameters of `member` after the first `hidden` ones, which are left null. */
    Object[] arguments(Executable member, int hidden, List<?> given) throws ReflectiveOperationException {
        distance = 0;
        Object[] arguments = new Object[member.getParameterCount()];
        int wanted = arguments.length - hidden;
        boolean packed = given.size() == wanted && wanted > 0
            && given.get(wanted - 1) instanceof Map<?, ?> last && last.containsKey("list");
        List<Object> values = new ArrayList<>(given);
        if (member.isVarArgs() && !packed && given.size() >= wanted - 1) {
            values = new ArrayList<>(given.subList(0, wanted - 1));
            values.add(Json.object("list", given.subList(wanted - 1, given.size())));
            distance += 100;
        }
        if (values.size() != wanted) {
            throw new Refusal("mismatch", "It takes " + wanted + " argument(s), not " + given.size() + ".");
        }
        Type[] types = member.getGenericParameterTypes();
        for (int i = 0; i < wanted; i++) {
            arguments[hidden + i] = decode(values.get(i), types[types.length - wanted + i]);
        }
        return arguments;
    }

    Object decode(Object json, Type type) throws ReflectiveOperationException {
        Class<?> raw = erase(type);
        Object value = json;
        if (raw == Optional.class) {
            value = decode(json, argument(type, 0) instanceof Class<?> item && !isRef(json) ? item : Object.class);
            return value instanceof Optional ? value : Optional.ofNullable(value);
        }
        if (json instanceof Map<?, ?> map) {
            if (map.get("ref") instanceof Long ref) {
                value = encoder.object(ref);
            } else if (map.containsKey("static")) {
                value = constant(map.get("static"), map.get("name")).get(null);
            } else if (map.get("float") instanceof String name) {
                value = name.equals("nan") ? Double.NaN : (name.equals("inf") ? 1 : -1) * Double.POSITIVE_INFINITY;
            } else if (map.get("int") instanceof String digits) {
                value = new BigInteger(digits, 16);
            } else if (map.containsKey("loan")) {
                value = loan(map, type, raw);
            } else if (map.get("as") instanceof String kind) {
                value = Tagged.value(kind, (String) map.get("text"), raw);
            } else if (raw == Iterator.class && map.containsKey("list")) {
                return ((Collection<?>) container(map, type, List.class)).iterator();
            } else {
                return container(map, type, raw);
            }
        } else if (json instanceof Long whole && whole == whole.intValue()) {
            value = whole.intValue();
        } else if (json instanceof String text) {
            value = new String(text); // like text that was typed, it is never the same object as a literal
        }
        return fit(value, raw);
    }

    private static boolean isRef(Object json) {
        return json instanceof Map<?, ?> map && map.containsKey("ref");
    }

    /** A function or a reader is the same object each time that the check passes it. */
    private Object loan(Map<?, ?> json, Type type, Class<?> raw) throws ReflectiveOperationException {
        List<Object> key = List.of(json.get("loan"), type);
        if (!loans.containsKey(key)) {
            loans.put(key, json.get("as") instanceof String kind
                ? Tagged.value(kind, (String) json.get("text"), raw)
                : new Callback((Long) json.get("loan"), type, grader, this).as(raw));
        }
        return loans.get(key);
    }

    private Object fit(Object value, Class<?> type) {
        if (value == null && !type.isPrimitive()) {
            return null;
        }
        if (type.isInstance(value)) {
            for (Class<?> own = value.getClass(); own != null && own != type; own = own.getSuperclass()) {
                distance += 10;
            }
            distance += type == Object.class ? 20 : 0;
            return value;
        }
        if (value instanceof Boolean && type == boolean.class) {
            return value;
        }
        if (type == char.class || type == Character.class) {
            if (value instanceof Character || value instanceof String text && text.length() == 1) {
                distance += 1;
                return value.toString().charAt(0);
            }
        } else if (value instanceof Number number && value.getClass().getClassLoader() == null) {
            Object converted = convert(number, type);
            if (converted != null) {
                distance += converted.getClass() == value.getClass() ? 0 : converted instanceof Long ? 1 : 2;
                return converted;
            }
        }
        throw mismatch(value == null ? "null" : "A value of type " + value.getClass().getSimpleName(), type);
    }

    private static Object convert(Number number, Class<?> type) {
        if (type == double.class || type == Double.class) {
            return number.doubleValue();
        }
        if (type == float.class || type == Float.class) {
            return number.floatValue();
        }
        if (type == BigDecimal.class && Double.isFinite(number.doubleValue())) {
            return new BigDecimal(number.toString());
        }
        if (number instanceof Double || number instanceof Float || number instanceof BigDecimal
                || number instanceof BigInteger) {
            return null;
        }
        if (type == BigInteger.class) {
            return BigInteger.valueOf(number.longValue());
        }
        long whole = number.longValue();
        if (type == long.class || type == Long.class) {
            return whole;
        }
        if ((type == int.class || type == Integer.class) && whole == (int) whole) {
            return (int) whole;
        }
        if ((type == short.class || type == Short.class) && whole == (short) whole) {
            return (short) whole;
        }
        return (type == byte.class || type == Byte.class) && whole == (byte) whole ? (Object) (byte) whole : null;
    }

    @SuppressWarnings("unchecked")
    private Object container(Map<?, ?> json, Type type, Class<?> raw) throws ReflectiveOperationException {
        if (json.get("map") instanceof List<?> pairs) {
            Map<Object, Object> map = (Map<Object, Object>) empty(raw, Map.class, MAPS);
            for (Object entry : pairs) {
                List<?> pair = (List<?>) entry;
                map.put(decode(pair.get(0), argument(type, 0)), decode(pair.get(1), argument(type, 1)));
            }
            return map;
        }
        boolean isSet = json.containsKey("set");
        List<?> items = (List<?>) json.get(isSet ? "set" : "list");
        if (raw.isArray()) {
            distance += 5;
            Type item = type instanceof GenericArrayType array ? array.getGenericComponentType() : raw.componentType();
            Object array = Array.newInstance(raw.componentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, decode(items.get(i), item));
            }
            return array;
        }
        Class<?> kind = json.containsKey("linked") && raw.isAssignableFrom(LinkedList.class) ? LinkedList.class : raw;
        Collection<Object> collection = (Collection<Object>) empty(kind, Collection.class, isSet ? SETS : LISTS);
        for (Object item : items) {
            collection.add(decode(item, argument(type, 0)));
        }
        return collection;
    }

    private Field constant(Object owner, Object name) {
        String key = owner + "." + name;
        if (!program.constants.containsKey(key)) {
            program.constants.put(key, Members.field(program.named(owner), name, null));
        }
        return program.constants.get(key);
    }

    private Object empty(Class<?> type, Class<?> family, List<Class<?>> usual) throws ReflectiveOperationException {
        for (Class<?> candidate : usual) {
            if (type.isAssignableFrom(candidate)) {
                distance += type == Object.class ? 30 : usual.indexOf(candidate);
                return candidate.getConstructor().newInstance();
            }
        }
        if (family.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                if (constructor.getParameterCount() == 0 && constructor.trySetAccessible()) {
                    distance += usual.size();
                    return constructor.newInstance();
                }
            }
        }
        throw mismatch("A " + family.getSimpleName(), type);
    }

    private static Refusal mismatch(String what, Class<?> type) {
        return new Refusal("mismatch", what + " does not fit the type " + type.getSimpleName() + ".");
    }

    private static Type argument(Type type, int index) {
        return type instanceof ParameterizedType generic && index < generic.getActualTypeArguments().length
            ? generic.getActualTypeArguments()[index]
            : Object.class;
    }

    private static Class<?> erase(Type type) {
        if (type instanceof Class<?> plain) {
            return plain;
        }
        if (type instanceof ParameterizedType generic) {
            return erase(generic.getRawType());
        }
        if (type instanceof GenericArrayType array) {
            return erase(array.getGenericComponentType()).arrayType();
        }
        Type[] bounds = type instanceof WildcardType any ? any.getUpperBounds() : ((TypeVariable<?>) type).getBounds();
        return erase(bounds[0]);
    }
}
