public class Card {
    private Colour colour;
    private Shape shape;
    private int number;

    public Card(Colour c, Shape s, int n) {
        colour = c;
        shape = s;
        number = n;
    }

    public Colour getColour() {
        return colour;
    }

    public Shape getShape() {
        return shape;
    }

    public int getNumber() {
        return number;
    }

    public String toString() {
        return number + ", " + colour + ", " + shape;
    }
}
