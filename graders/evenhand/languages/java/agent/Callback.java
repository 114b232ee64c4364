package evenhand;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A check's function, as an object of whichever functional interface a parameter wants. */
final class Callback implements InvocationHandler {
    /** The line to the grader. */
    interface Grader {
        /** Has the function run, and gives the `return` request. Throws where that is to `rethrow`. */
        Map<?, ?> callBack(long number, Object[] arguments) throws Throwable;
    }

    private final long number;
    private final Type type;
    private final Grader grader;
    private final Decoder decoder;

    Callback(long number, Type type, Grader grader, Decoder decoder) {
        this.number = number;
        this.type = type;
        this.grader = grader;
        this.decoder = decoder;
    }

    Object as(Class<?> wanted) {
        Set<String> names = new HashSet<>();
        for (Method method : wanted.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())) {
                names.add(method.getName());
            }
        }
        names.removeAll(List.of("equals", "hashCode", "toString"));
        if (!wanted.isInterface() || wanted.isSealed() || names.size() != 1) {
            throw new Refusal("mismatch", "A function does not fit the type " + wanted.getSimpleName() + ".");
        }
        return Proxy.newProxyInstance(wanted.getClassLoader(), new Class<?>[] {wanted}, this);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
        Object[] arguments = given == null ? new Object[0] : given;
        Class<?> owner = method.getDeclaringClass();
        if (owner == Object.class) {
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> (int) number;
                default -> "the check's function";
            };
        }
        if (method.isDefault()) {
            return Modifier.isPublic(owner.getModifiers())
                ? InvocationHandler.invokeDefault(proxy, method, arguments)
                : MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).unreflectSpecial(method, owner)
                    .bindTo(proxy).invokeWithArguments(arguments);
        }
        Map<?, ?> outcome = grader.callBack(number, arguments);
        if (outcome.get("family") instanceof List<?> family && !family.isEmpty()) {
            throw exception(family, (String) outcome.get("message"), method);
        }
        Object result = ((List<?>) outcome.get("args")).get(0);
        return method.getReturnType() == void.class ? null : decoder.decode(result, resultType(method));
    }

    /** For an inherited method, as of a UnaryOperator, the result's type is by custom the last type argument. */
    private Type resultType(Method method) {
        Type result = method.getGenericReturnType();
        if (result instanceof TypeVariable<?> && type instanceof ParameterizedType generic) {
            Type[] actual = generic.getActualTypeArguments();
            int index = Arrays.asList(((Class<?>) generic.getRawType()).getTypeParameters()).indexOf(result);
            return actual[index < 0 ? actual.length - 1 : index];
        }
        return result;
    }

    /** An exception of the first class in `family` that Java has, and that `method` may throw. */
    private static Throwable exception(List<?> family, String message, Method method) {
        for (Object name : family) {
            for (String home : List.of("java.lang.", "java.util.", "java.io.")) {
                Object made;
                try {
                    made = Class.forName(home + name).getConstructor(String.class).newInstance(message);
                } catch (ReflectiveOperationException unknown) {
                    continue;
                }
                boolean isAllowed = made instanceof RuntimeException;
                for (Class<?> declared : method.getExceptionTypes()) {
                    isAllowed |= declared.isInstance(made);
                }
                if (isAllowed) {
                    return (Throwable) made;
                }
                if (made instanceof IOException checked) {
                    return new UncheckedIOException(message, checked);
                }
            }
        }
        return new RuntimeException(message);
    }
}
