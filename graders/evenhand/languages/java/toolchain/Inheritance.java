package evenhand;

import com.sun.source.util.JavacTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** What a class inherits, which the grader needs in order to write a stub for a member that does not compile. */
final class Inheritance {
    private final Elements elements;
    private final Types types;
    private final TypeElement owner;

    private Inheritance(JavacTask task, TypeElement owner) {
        elements = task.getElements();
        types = task.getTypes();
        this.owner = owner;
    }

    /** For each name: the `methods` that the class could override, and the types that a call of `super` takes. */
    static Map<String, Object> of(JavacTask task, List<?> names) {
        Map<String, Object> described = new LinkedHashMap<>();
        for (Object name : names) {
            TypeElement owner = task.getElements().getTypeElement((String) name);
            if (owner != null && owner.asType().getKind() == TypeKind.DECLARED) {
                Inheritance inheritance = new Inheritance(task, owner);
                Object facts = Json.object("methods", inheritance.methods(), "super", inheritance.upward());
                described.put((String) name, facts);
            }
        }
        return described;
    }

    private List<Object> methods() {
        List<ExecutableElement> all = ElementFilter.methodsIn(elements.getAllMembers(owner));
        Map<String, Object> found = new LinkedHashMap<>();
        for (ExecutableElement method : all) {
            Set<Modifier> modifiers = method.getModifiers();
            boolean fixed = modifiers.contains(Modifier.STATIC) || modifiers.contains(Modifier.FINAL);
            if (fixed || method.getEnclosingElement() == owner) {
                continue;
            }
            boolean lacking = modifiers.contains(Modifier.ABSTRACT);
            boolean overridden = false;
            for (ExecutableElement other : all) {
                boolean namesake = other.getSimpleName().equals(method.getSimpleName());
                if (namesake && types.isSubsignature(typeOf(other), typeOf(method))) {
                    lacking &= other.getModifiers().contains(Modifier.ABSTRACT);
                    overridden |= other.getEnclosingElement() == owner;
                }
            }
            String name = method.getSimpleName().toString();
            String call = name + parameters(typeOf(method));
            if (!overridden) {
                String header = "public " + typeOf(method).getReturnType() + " " + call;
                found.put(call, Json.object("name", name, "header", header, "lacking", lacking));
            }
        }
        return new ArrayList<>(found.values());
    }

    private List<String> upward() {
        if (owner.getSuperclass().getKind() != TypeKind.DECLARED) {
            return List.of();
        }
        List<String> shortest = null;
        Element parent = types.asElement(owner.getSuperclass());
        for (ExecutableElement constructor : ElementFilter.constructorsIn(parent.getEnclosedElements())) {
            boolean shorter = shortest == null || constructor.getParameters().size() < shortest.size();
            if (shorter && !constructor.getModifiers().contains(Modifier.PRIVATE)) {
                shortest = typeOf(constructor).getParameterTypes().stream().map(TypeMirror::toString).toList();
            }
        }
        return shortest == null ? List.of() : shortest;
    }

    private ExecutableType typeOf(ExecutableElement member) {
        TypeMirror type = types.asMemberOf((DeclaredType) owner.asType(), member);
        return (ExecutableType) (member.getTypeParameters().isEmpty() ? type : types.erasure(type));
    }

    static String parameters(ExecutableType type) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        int count = 0;
        for (TypeMirror parameter : type.getParameterTypes()) {
            parameters.add(parameter + " p" + count++);
        }
        return parameters.toString();
    }
}
