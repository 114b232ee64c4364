package m02;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Demonstrates the cards. */
public final class Module02 {
  private Module02() {
  }

  /**
   * Deals, shuffles, sorts and plays.
   *
   * @param args ignored
   */
  public static void main(final String... args) {
    final List<Card> deck = new ArrayList<>();
    IntStream.range(0, 10).forEach(i -> {
      deck.add(new PokerCard(PokerCard.Suit.values()[between(0, 3)], between(1, 12)));
      deck.add(new UnoCard(UnoCard.Color.values()[between(0, 3)], between(1, 12)));
    });
    IntStream.range(0, 5).forEach(i -> Collections.shuffle(deck));
    System.out.println(deck);

    Collections.sort(deck);
    IntStream.range(0, deck.size()).forEach(i -> deck.get(i).play(deck.get(Math.max(0, i - 1))));
  }

  private static int between(final int low, final int high) {
    return ThreadLocalRandom.current().nextInt(low, high + 1);
  }
}
