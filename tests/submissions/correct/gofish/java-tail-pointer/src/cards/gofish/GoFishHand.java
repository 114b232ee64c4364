package cards.gofish;

import java.util.ArrayList;

public final class GoFishHand extends ArrayList<Card> {
  private static final long serialVersionUID = 1L;
  private static final int OPENING_SIZE = 7;

  void drawFrom(final Deck deck) {
    while (size() < OPENING_SIZE) {
      add(deck.deal());
    }
  }
}
