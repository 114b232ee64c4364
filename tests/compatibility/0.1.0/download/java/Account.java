/** A bank account, which cannot be overdrawn. */
public class Account {
    private final String owner;
    private double balance;

    /** Opens an empty account. */
    public Account(String owner) {
        this(owner, 0);
    }

    /** Opens an account with money in it. */
    public Account(String owner, double balance) {
        this.owner = owner;
        this.balance = balance;
    }

    /** Gives the money in the account. */
    public double getBalance() {
        return balance;
    }

    /** Puts money in. */
    public void deposit(double amount) {
        requirePositive(amount);
        balance += amount;
    }

    /** Takes money out, if there is enough. */
    public void withdraw(double amount) throws InsufficientFundsException {
        requirePositive(amount);
        if (amount > balance) {
            throw new InsufficientFundsException();
        }
        balance -= amount;
    }

    /** Adds this percentage of the balance. */
    public void addInterest(double percent) {
        balance += balance * percent / 100;
    }

    @Override
    public String toString() {
        return String.format("%s: $%.2f", owner, balance);
    }

    private static void requirePositive(double amount) {
        if (amount <= 0) {
            throw new IllegalArgumentException("The amount must be positive");
        }
    }
}
