package games.sleuth;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

public final class Player {
  private static final int HAND_SIZE = 3;

  private final Set<Card> cards;

  public Player(final List<? extends Card> dealt) {
    cards = Set.copyOf(dealt);
    if (cards.size() != HAND_SIZE) {
      throw new IllegalArgumentException("a hand is three different cards");
    }
  }

  public int howManyColour(final Colour colour) {
    return (int) with(colour).count();
  }

  public int howManyShape(final Shape shape) {
    return (int) with(shape).count();
  }

  public int howManyNumber(final int number) {
    return numbered(cards.stream(), number);
  }

  public int howManyColourNumber(final Colour colour, final int number) {
    return numbered(with(colour), number);
  }

  public int howManyColourShape(final Colour colour, final Shape shape) {
    return (int) with(colour).filter(card -> card.shape() == shape).count();
  }

  public int howManyShapeNumber(final Shape shape, final int number) {
    return numbered(with(shape), number);
  }

  public boolean hasCard(final Card card) {
    return cards.contains(card);
  }

  @Override
  public String toString() {
    return "Player" + cards;
  }

  private Stream<Card> with(final Colour colour) {
    return cards.stream().filter(card -> card.colour() == colour);
  }

  private Stream<Card> with(final Shape shape) {
    return cards.stream().filter(card -> card.shape() == shape);
  }

  private static int numbered(final Stream<Card> some, final int number) {
    return (int) some.filter(card -> card.number() == number).count();
  }
}
