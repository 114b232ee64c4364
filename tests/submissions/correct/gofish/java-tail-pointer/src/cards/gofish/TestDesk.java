package cards.gofish;

public final class TestDesk {
  private TestDesk() {
  }

  public static void main(final String... args) {
    final Deck deck = new Deck();
    System.out.printf("ordered  = %s%n%d cards, %s%n", deck, deck.size(), verdict(deck));
    deck.shuffle();
    System.out.printf("shuffled = %s%n%s%n", deck, verdict(deck));

    final GoFishHand north = new GoFishHand();
    final GoFishHand south = new GoFishHand();
    north.drawFrom(deck);
    south.drawFrom(deck);
    System.out.printf("north = %s%nsouth = %s%n%d cards to fish from%n", north, south, deck.size());
  }

  private static String verdict(final Deck deck) {
    return deck.containsDuplicates() ? "some repeated" : "all unique";
  }
}
