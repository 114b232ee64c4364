package m02;

import java.util.Objects;

/** Base of the card hierarchy. */
public abstract class Card implements Comparable<Card> {
  public static final int MIN_VALUE = 1;
  public static final int MAX_VALUE = 12;

  private final int value;

  /**
   * Creates a card.
   *
   * @param value from 1 to 12
   * @throws IllegalArgumentException if the value is out of range
   */
  public Card(final int value) {
    if (value < MIN_VALUE || value > MAX_VALUE) {
      throw new IllegalArgumentException("value out of range: " + value);
    }
    this.value = value;
  }

  /**
   * Reads the value.
   *
   * @return from 1 to 12
   */
  public final int getValue() {
    return value;
  }

  /**
   * Announces how this card fares.
   *
   * @param topCard the card to beat
   */
  public void play(final Card topCard) {
    System.out.printf("%s%n", outcome(Objects.requireNonNull(topCard)));
  }

  private String outcome(final Card topCard) {
    if (equals(topCard)) {
      return "I just played a " + this;
    }
    final int lead = value - topCard.value;
    return lead == 0 ? "IT'S A TIE!!!" : "AND THE WINNER IS...." + (lead > 0 ? this : topCard);
  }

  /** {@inheritDoc} */
  @Override
  public int compareTo(final Card other) {
    return Math.max(-1, Math.min(1, toString().compareTo(other.toString())));
  }

  /** {@inheritDoc} */
  @Override
  public boolean equals(final Object other) {
    return other instanceof Card card && toString().equals(card.toString());
  }

  /** {@inheritDoc} */
  @Override
  public int hashCode() {
    return Objects.hash(getClass(), value);
  }

  /** {@inheritDoc} */
  @Override
  public String toString() {
    return String.format("%s: %d", getClass().getSimpleName(), value);
  }
}
