package games.sleuth;

import java.util.Objects;

public record Card(Colour colour, Shape shape, int number) {
  public Card {
    Objects.requireNonNull(colour);
    Objects.requireNonNull(shape);
    if (number < 1 || number > 4) {
      throw new IllegalArgumentException("no card has the number " + number);
    }
  }

  public Colour getColour() { return colour; }

  public Shape getShape() { return shape; }

  public int getNumber() { return number; }

  @Override
  public String toString() {
    return "%d, %s, %s".formatted(number, colour, shape);
  }
}
