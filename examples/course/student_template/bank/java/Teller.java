/** Carries out typed commands on one account. */
public class Teller {
    public static void main(String[] args) {
        System.out.println("The teller is not written yet.");
    }
}
