/** A bank account, which cannot be overdrawn. TASK.md says what to write. */
public class Account {
    public Account(String owner) {
        throw new UnsupportedOperationException("Write the Account constructor");
    }

    public double getBalance() {
        throw new UnsupportedOperationException("Write Account.getBalance");
    }
}
