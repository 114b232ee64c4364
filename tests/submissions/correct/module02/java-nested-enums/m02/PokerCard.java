package m02;

import java.util.Objects;

/** A card with a suit. */
public final class PokerCard extends Card {
  /** The four suits. */
  public enum Suit {
    CLUB('\u2663'), DIAMOND('\u2666'), HEART('\u2665'), SPADE('\u2660');

    private final char symbol;

    Suit(final char symbol) {
      this.symbol = symbol;
    }

    /**
     * Reads the symbol.
     *
     * @return the character printed on the card
     */
    public char getSymbol() {
      return symbol;
    }
  }

  private final Suit suit;

  /**
   * Creates a poker card.
   *
   * @param suit never null
   * @param value from 1 to 12
   */
  public PokerCard(final Suit suit, final int value) {
    super(value);
    this.suit = Objects.requireNonNull(suit);
  }

  /**
   * Reads the suit.
   *
   * @return never null
   */
  public Suit getSuit() {
    return suit;
  }

  /** {@inheritDoc} */
  @Override
  public String toString() {
    return new StringBuilder(super.toString()).append(suit.getSymbol()).toString();
  }
}
