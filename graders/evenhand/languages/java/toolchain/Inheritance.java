package evenhand;

import com.sun.source.util.JavacTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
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

/** What a class inherits, which its own source does not show. The grader needs that for its outline and its stubs. */
final class Inheritance {
    private final Elements elements;
    private final Types types;
    private final TypeElement owner;

    private Inheritance(JavacTask task, TypeElement owner) {
        elements = task.getElements();
        types = task.getTypes();
        this.owner = owner;
    }

    /** By binary name, for nested classes too: each usable member's `declaration`, and the class that it is `from`. */
    static Map<String, List<Object>> members(JavacTask task, Iterable<? extends Element> declared) {
        Map<String, List<Object>> found = new LinkedHashMap<>();
        for (TypeElement type : ElementFilter.typesIn(declared)) {
            found.put(task.getElements().getBinaryName(type).toString(), new Inheritance(task, type).usable());
            found.putAll(members(task, type.getEnclosedElements()));
        }
        return found;
    }

    /** For each name: the `methods` that the class could override, and the types that a call of `super` takes. */
    static Map<String, Object> forStubs(JavacTask task, List<?> names) {
        Map<String, Object> described = new LinkedHashMap<>();
        for (Object name : names) {
            TypeElement owner = task.getElements().getTypeElement((String) name);
            if (owner != null && owner.asType().getKind() == TypeKind.DECLARED) {
                Inheritance inheritance = new Inheritance(task, owner);
                described.put((String) name,
                    Json.object("methods", inheritance.methods(), "super", inheritance.superArguments()));
            }
        }
        return described;
    }

    private List<Object> usable() {
        List<Object> members = new ArrayList<>();
        for (Element member : elements.getAllMembers(owner)) {
            String from = elements.getBinaryName((TypeElement) member.getEnclosingElement()).toString();
            boolean isUsable = (member.getKind() == ElementKind.METHOD || member.getKind() == ElementKind.FIELD)
                && !member.getModifiers().contains(Modifier.ABSTRACT);
            if (isUsable && member.getEnclosingElement() != owner && !from.equals("java.lang.Object")) {
                members.add(Json.object("from", from, "declaration", declaration(member)));
            }
        }
        return members;
    }

    private String declaration(Element member) {
        StringJoiner words = new StringJoiner(" ");
        member.getModifiers().forEach(modifier -> words.add(modifier.toString()));
        TypeMirror type = types.asMemberOf((DeclaredType) owner.asType(), member);
        return type instanceof ExecutableType method
            ? words + " " + method.getReturnType() + " " + member.getSimpleName() + parameters(method) + " { }"
            : words + " " + type + " " + member.getSimpleName() + ";";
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

    private List<String> superArguments() {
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

    private static String parameters(ExecutableType type) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        int count = 0;
        for (TypeMirror parameter : type.getParameterTypes()) {
            parameters.add(parameter + " p" + count++);
        }
        return parameters.toString();
    }
}
