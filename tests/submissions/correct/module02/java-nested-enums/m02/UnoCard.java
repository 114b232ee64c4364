package m02;

import java.util.Objects;

/** A card with a color. */
public final class UnoCard extends Card {
  /** The four colors. */
  public enum Color { RED, GREEN, BLUE, YELLOW }

  private final Color color;

  /**
   * Creates an Uno card.
   *
   * @param color never null
   * @param value from 1 to 12
   */
  public UnoCard(final Color color, final int value) {
    super(value);
    this.color = Objects.requireNonNull(color);
  }

  /**
   * Reads the color.
   *
   * @return never null
   */
  public Color getColor() {
    return color;
  }

  /** {@inheritDoc} */
  @Override
  public void play(final Card topCard) {
    if (topCard instanceof UnoCard uno) {
      System.out.println(matches(uno) ? "Playing " + this : "Drawing 1");
      return;
    }
    super.play(topCard);
  }

  private boolean matches(final UnoCard other) {
    return getValue() == other.getValue() || color == other.color;
  }

  /** {@inheritDoc} */
  @Override
  public String toString() {
    return String.join(" ", super.toString(), color.name());
  }
}
