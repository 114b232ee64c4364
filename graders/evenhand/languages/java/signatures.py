"""Writes a declared member as Java source."""

from evenhand.rubric.signature import Signature


def spell(signature: Signature) -> tuple[str, str]:
    modifiers = [word for word in ("abstract", "static", "final") if word in signature.modifiers]
    generic = f"<{', '.join(map(str, signature.type_parameters))}>" if signature.type_parameters else ""
    words = [*signature.visibility[:1], *modifiers, generic, str(signature.type or ""), signature.name]
    whole = " ".join(word for word in words if word and word != "package")
    if signature.parameters is not None:
        parameters = [f"{kind} {name}" for kind, name in signature.parameters]
        if signature.varargs:
            parameters[-1] = parameters[-1].replace("[] ", "... ")
        whole += f"({', '.join(parameters)})"
    if signature.throws:
        whole += f" throws {', '.join(map(str, signature.throws))}"
    return signature.name, whole
