package m02;

/** A colored card that can be played on an Uno card of the same color or value. */
public class UnoCard extends Card {
    private final Color color;

    /**
     * Creates an Uno card.
     *
     * @param value the number on the card
     * @param color the color of the card
     */
    public UnoCard(int value, Color color) {
        super(value);
        this.color = color;
    }

    /**
     * Returns the color of this card.
     *
     * @return the color it was created with
     */
    public Color getColor() {
        return color;
    }

    /**
     * Plays by Uno's rules on another Uno card, and by the general rules on any other card.
     *
     * @param topCard the card on top of the pile
     */
    @Override
    public void play(Card topCard) {
        if (!(topCard instanceof UnoCard topUno)) {
            super.play(topCard);
        } else if (color == topUno.color || getValue() == topUno.getValue()) {
            System.out.println("Playing " + this);
        } else {
            System.out.println("Drawing 1");
        }
    }

    /**
     * Describes this card.
     *
     * @return the type, the value and the color, such as {@code UnoCard: 7 RED}
     */
    @Override
    public String toString() {
        return super.toString() + " " + color;
    }
}
