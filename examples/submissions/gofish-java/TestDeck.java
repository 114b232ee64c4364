public class TestDeck {
    public static void main(String[] args) {
        Deck d = new Deck();
        System.out.println("New deck:");
        System.out.println(d);
        System.out.println("The size is " + d.getSize());
        System.out.println("Any duplicates? " + d.containsDuplicates());

        d.shuffle();
        System.out.println("Shuffled deck:");
        System.out.println(d);
        System.out.println("Any duplicates? " + d.containsDuplicates());

        GoFishHand hand1 = new GoFishHand();
        GoFishHand hand2 = new GoFishHand();
        for (int i = 0; i < 7; i++) {
            hand1.add(d.deal());
            hand2.add(d.deal());
        }
        System.out.println("Hand 1: " + hand1);
        System.out.println("Hand 2: " + hand2);
        System.out.println("The size is " + d.getSize());
    }
}
