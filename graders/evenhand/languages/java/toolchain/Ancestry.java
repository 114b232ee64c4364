package evenhand;

import com.sun.source.util.JavacTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** The methods and fields that a class has from its ancestors, which its own source does not show. */
final class Ancestry {
    private Ancestry() { }

    /** By the binary name of each class, nested ones too: each member's `declaration`, and the class that it is `from`. */
    static Map<String, List<Object>> of(JavacTask task, Iterable<? extends Element> declared) {
        Map<String, List<Object>> found = new HashMap<>();
        for (TypeElement type : ElementFilter.typesIn(declared)) {
            found.put(task.getElements().getBinaryName(type).toString(), inherited(task, type));
            found.putAll(of(task, type.getEnclosedElements()));
        }
        return found;
    }

    private static List<Object> inherited(JavacTask task, TypeElement type) {
        List<Object> members = new ArrayList<>();
        for (Element member : task.getElements().getAllMembers(type)) {
            String from = task.getElements().getBinaryName((TypeElement) member.getEnclosingElement()).toString();
            boolean usable = (member.getKind() == ElementKind.METHOD || member.getKind() == ElementKind.FIELD)
                && !member.getModifiers().contains(Modifier.ABSTRACT);
            if (usable && member.getEnclosingElement() != type && !from.equals("java.lang.Object")) {
                TypeMirror seen = task.getTypes().asMemberOf((DeclaredType) type.asType(), member);
                members.add(Json.object("from", from, "declaration", declaration(member, seen)));
            }
        }
        return members;
    }

    private static String declaration(Element member, TypeMirror type) {
        StringJoiner modifiers = new StringJoiner(" ", "", " ");
        member.getModifiers().forEach(modifier -> modifiers.add(modifier.toString()));
        if (type instanceof ExecutableType method) {
            String call = member.getSimpleName() + Inheritance.parameters(method);
            return modifiers.toString() + method.getReturnType() + " " + call + " { }";
        }
        return modifiers.toString() + type + " " + member.getSimpleName() + ";";
    }
}
