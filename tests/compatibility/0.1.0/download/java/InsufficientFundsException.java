/** A withdrawal asked for more than the balance. */
@SuppressWarnings("serial")
public class InsufficientFundsException extends Exception {
}
