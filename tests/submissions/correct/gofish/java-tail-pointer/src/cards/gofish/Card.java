package cards.gofish;

/** Suit comes before rank, and aces are high. */
public final class Card {
  public static final int CLUBS = 0;
  public static final int DIAMONDS = 1;
  public static final int HEARTS = 2;
  public static final int SPADES = 3;

  public static final int JACK = 11;
  public static final int QUEEN = 12;
  public static final int KING = 13;
  public static final int ACE = 14;

  private final int suit;
  private final int rank;
  private Card next;

  public Card(final int suit, final int rank) {
    if (suit < CLUBS || suit > SPADES || rank < 2 || rank > ACE) {
      throw new IllegalArgumentException("no such card: suit " + suit + ", rank " + rank);
    }
    this.suit = suit;
    this.rank = rank;
  }

  public int suit() {
    return suit;
  }

  public int rank() {
    return rank;
  }

  public Card next() {
    return next;
  }

  public void setNext(final Card next) {
    this.next = next;
  }

  @Override
  public boolean equals(final Object other) {
    return other instanceof Card card && card.hashCode() == hashCode();
  }

  @Override
  public int hashCode() {
    return rank * 4 + suit;
  }

  @Override
  public String toString() {
    return new String(new char[] {"23456789TJQKA".charAt(rank - 2), "cdhs".charAt(suit)});
  }
}
