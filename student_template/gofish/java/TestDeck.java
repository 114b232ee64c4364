// Replace the throw with your own code. See TASK.md.
public class TestDeck {
    public static void main(String[] args) {
        throw new UnsupportedOperationException("Write TestDeck.main");
    }
}
