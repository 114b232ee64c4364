/** A bank account, which cannot be overdrawn. TASK.md says what to write. */
public class Account {
    public Account(String owner) {
    }

    public double getBalance() {
        throw new UnsupportedOperationException("getBalance is not written yet");
    }
}
