package evenhand;

/** A request that cannot be met, though student code threw nothing. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String kind;

    Refusal(String kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }
}
