package m02;

// Replace each throw with your own code, and add the doc comments. See TASK.md.
public class Module02 {
    public static void main(String[] args) {
        throw new UnsupportedOperationException("Write Module02.main");
    }
}
