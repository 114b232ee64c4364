package evenhand;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds and runs constructors and methods, whatever their visibility. */
final class Members {
    private final Program program;
    private final Decoder decoder;
    private final Map<Class<?>, Object> outers = new HashMap<>();

    /** The arguments of the last method that was called. */
    Object[] passed;

    private record Call(Executable member, Object[] arguments) { }

    Members(Program program, Decoder decoder) {
        this.program = program;
        this.decoder = decoder;
    }

    /** The field `name` of the class or of an ancestor. Without a `target`, it has to be static. */
    static Field field(Class<?> type, Object name, Object target) {
        for (Class<?> owner : lineage(type)) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    if (target == null && !Modifier.isStatic(field.getModifiers())) {
                        throw new Refusal("missing", name + " is not static.");
                    }
                    return field;
                }
            }
        }
        throw new Refusal("missing", type.getSimpleName() + " has no field " + name + ".");
    }

    /** Whether `name` is a "method" or a "field" of the class. Null if it is neither. */
    static String sortOf(Class<?> type, Object name) {
        try {
            return methods(type, name).isEmpty() && field(type, name, type) != null ? "field" : "method";
        } catch (Refusal absent) {
            return null;
        }
    }

    Object make(Class<?> type, List<?> given, List<?> types) throws ReflectiveOperationException {
        if (type.isEnum() || Modifier.isAbstract(type.getModifiers())) {
            throw new Refusal("missing", type.getSimpleName() + " cannot be instantiated.");
        }
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Call call = choose(type, null, false, inner ? 1 : 0, given, types);
        if (inner) {
            call.arguments[0] = outer(type.getEnclosingClass());
        }
        return ((Constructor<?>) call.member).newInstance(call.arguments);
    }

    /**
     * Calls a method `times` times, with a new copy each time of any collection among the arguments.
     * With `own`, runs the version that `type` has, even where the target's class overrides it.
     */
    Object call(Class<?> type, Object target, boolean own, Object name, List<?> given, List<?> types, long times)
            throws ReflectiveOperationException {
        if (target != null && !type.isInstance(target)) {
            throw new Refusal("mismatch", "The object is not a " + type.getSimpleName() + ".");
        }
        Call call = choose(type, name, target == null, 0, given, types);
        Method method = (Method) call.member;
        boolean isUsual = !own || type == target.getClass() || Modifier.isStatic(method.getModifiers());
        boolean renews = times > 1 && hasCollection(given);
        Object result = null;
        for (long done = 0; done < times; done++) {
            Object[] arguments = renews && done > 0 ? decoder.arguments(method, 0, given) : call.arguments;
            result = isUsual ? method.invoke(target, arguments) : callOwn(type, target, method, arguments);
            passed = arguments; // only now, since a callback may have called other methods
        }
        return result;
    }

    private static boolean hasCollection(List<?> given) {
        boolean found = false;
        for (Object json : given) {
            found |= json instanceof Map<?, ?> map
                && (map.containsKey("list") || map.containsKey("set") || map.containsKey("map"));
        }
        return found;
    }

    private static Object callOwn(Class<?> type, Object target, Method method, Object[] arguments)
            throws ReflectiveOperationException {
        if (Modifier.isAbstract(method.getModifiers())) {
            throw new Refusal("missing", method.getName() + " is abstract in " + type.getSimpleName() + ".");
        }
        MethodHandle handle = MethodHandles.privateLookupIn(type, MethodHandles.lookup())
            .unreflectSpecial(method, type);
        try {
            return handle.asFixedArity().bindTo(target).invokeWithArguments(arguments);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    void runMain(Class<?> type, List<?> given) throws ReflectiveOperationException {
        Method entry = null;
        for (Method method : methods(type, "main")) {
            boolean takesWords = Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class});
            boolean isBare = method.getParameterCount() == 0;
            if (entry == null ? takesWords || isBare : takesWords && entry.getParameterCount() == 0) {
                entry = method;
            }
        }
        if (entry == null || !program.isStudents(entry.getDeclaringClass())) {
            entry = runMethod(type, entry);
        }
        Object target = Modifier.isStatic(entry.getModifiers()) ? null : make(type, List.of(), null);
        Object[] words = {given.toArray(new String[0])};
        entry.invoke(target, Arrays.copyOf(words, entry.getParameterCount()));
    }

    /** A class that extends a supplied one is started through that class's `start`, or else through `run`. */
    private Method runMethod(Class<?> type, Method otherwise) {
        Class<?> supplied = type;
        while (supplied != null && !program.isSupplied(supplied)) {
            supplied = supplied.getSuperclass();
        }
        if (supplied != null) {
            List<Method> entries = methods(supplied, "start");
            entries.addAll(methods(type, "run"));
            for (Method method : entries) {
                if (method.getParameterCount() == 0 && method.getDeclaringClass().getClassLoader() == program) {
                    return method;
                }
            }
        }
        if (otherwise == null) {
            throw new Refusal("missing", type.getSimpleName() + " has no main method.");
        }
        return otherwise;
    }

    /** Chooses among the methods called `name`, or the constructors if it is null: by `types`, or else the nearest. */
    private Call choose(Class<?> type, Object name, boolean isStatic, int hidden, List<?> given, List<?> types)
            throws ReflectiveOperationException {
        List<Object> key = Arrays.asList(type, name, isStatic, types);
        Executable known = program.chosen.get(key);
        if (known != null) {
            return new Call(known, decoder.arguments(known, hidden, given));
        }
        List<Executable> members = new ArrayList<>();
        for (Executable member : name == null ? Arrays.asList(type.getDeclaredConstructors()) : methods(type, name)) {
            if (member.trySetAccessible() && (!isStatic || Modifier.isStatic(member.getModifiers()))) {
                members.add(member);
            }
        }
        for (Executable member : members) {
            if (types != null && takes(member, hidden, types)) {
                program.chosen.put(key, member);
                return new Call(member, decoder.arguments(member, hidden, given));
            }
        }
        Call best = null;
        int nearest = Integer.MAX_VALUE;
        String wanted = name == null ? "constructor" : (isStatic ? "static " : "") + "method " + name;
        Refusal refusal = new Refusal("missing", type.getSimpleName() + " has no " + wanted + ".");
        for (Executable member : members) {
            try {
                Object[] arguments = decoder.arguments(member, hidden, given);
                if (decoder.distance < nearest) {
                    best = new Call(member, arguments);
                    nearest = decoder.distance;
                }
            } catch (Refusal unfit) {
                refusal = unfit;
            }
        }
        if (best == null) {
            throw refusal;
        }
        return best;
    }

    private static boolean takes(Executable member, int hidden, List<?> names) {
        Class<?>[] types = member.getParameterTypes();
        boolean same = types.length - hidden == names.size();
        for (int i = 0; same && i < names.size(); i++) {
            same = types[hidden + i].getSimpleName().equals(names.get(i));
        }
        return same;
    }

    /** An object for an inner class to belong to. A fault in making it is not the inner class's. */
    private Object outer(Class<?> type) throws ReflectiveOperationException {
        if (!outers.containsKey(type)) {
            try {
                outers.put(type, make(type, List.of(), null));
            } catch (Refusal | InvocationTargetException unmade) {
                Broken.reached = null;
                Class<?> unsafe = Class.forName("sun.misc.Unsafe");
                Object allocator = field(unsafe, "theUnsafe", null).get(null);
                outers.put(type, unsafe.getMethod("allocateInstance", Class.class).invoke(allocator, type));
            }
        }
        return outers.get(type);
    }

    private static List<Method> methods(Class<?> type, Object name) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> owner : lineage(type)) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isSynthetic() && method.trySetAccessible()) {
                    methods.add(method);
                }
            }
        }
        return methods;
    }

    /** The class, its superclasses, then their interfaces. */
    static List<Class<?>> lineage(Class<?> type) {
        List<Class<?>> lineage = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            lineage.add(owner);
        }
        for (int i = 0; i < lineage.size(); i++) {
            for (Class<?> implemented : lineage.get(i).getInterfaces()) {
                if (!lineage.contains(implemented)) {
                    lineage.add(implemented);
                }
            }
        }
        return lineage;
    }
}
