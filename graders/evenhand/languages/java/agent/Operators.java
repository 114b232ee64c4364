package evenhand;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Iterator;
import java.util.List;
import java.util.stream.BaseStream;

/** What a check's loops, `next` and calls of a returned function mean in Java. */
final class Operators {
    private Operators() { }

    static Object apply(String operator, Object target, List<?> args) throws InvocationTargetException {
        if (operator.equals("has")) {
            return Members.sortOf(target.getClass(), args.get(0));
        }
        if (operator.equals("callee")) {
            return functionName(target);
        }
        try {
            if (operator.equals("iter")) {
                return iterator(target);
            }
            if (!operator.equals("step") || !(target instanceof Iterator<?> iterator)) {
                throw new Refusal("missing", "The object has no method for that.");
            }
            if (!iterator.hasNext()) {
                throw new Refusal("end", "NoSuchElementException");
            }
            return iterator.next();
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    static Iterator<?> iterator(Object value) {
        if (value instanceof Iterable<?> iterable) {
            return iterable.iterator();
        }
        if (value instanceof BaseStream<?, ?> stream) {
            return stream.iterator();
        }
        if (value instanceof Iterator<?> iterator) {
            return iterator;
        }
        throw new Refusal("missing", "The object cannot be iterated.");
    }

    /** The name of the abstract method in the object's first interface that has one. */
    private static String functionName(Object target) {
        for (Class<?> type : Members.lineage(target.getClass())) {
            for (Method method : type.getDeclaredMethods()) {
                if (type.isInterface() && Modifier.isAbstract(method.getModifiers())
                        && !method.getName().equals("equals")) {
                    return method.getName();
                }
            }
        }
        throw new Refusal("missing", "The object is not a function.");
    }
}
