/** Carries out typed commands on one account. */
public class Teller {
    public static void main(String[] args) {
        throw new UnsupportedOperationException("Write Teller.main");
    }
}
