import java.util.Scanner;

/** Carries out typed commands on one account. */
public class Teller {
    /** The one argument is the owner's name. */
    public static void main(String[] args) {
        Account account = new Account(args[0]);
        Scanner input = new Scanner(System.in);
        for (String command = input.next(); !command.equals("quit"); command = input.next()) {
            double amount = Double.parseDouble(input.next());
            try {
                if (command.equals("deposit")) {
                    account.deposit(amount);
                } else {
                    account.withdraw(amount);
                }
                System.out.println(account);
            } catch (InsufficientFundsException refusal) {
                System.out.println("Not enough money");
            }
        }
    }
}
