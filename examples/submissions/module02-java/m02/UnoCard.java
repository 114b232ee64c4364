package m02;

public class UnoCard extends Card {
    private String color;

    public UnoCard(int v, String c) {
        super(v);
        color = c;
    }

    public String getColour() {
        return color;
    }

    @Override
    public void play(Card topCard) {
        if (topCard instanceof UnoCard) {
            UnoCard top = (UnoCard) topCard;
            // check if the cards match
            if (color.equals(top.color) && getValue() == top.getValue()) {
                System.out.println("Playing " + toString());
            } else {
                System.out.println("Drawing 1");
            }
        } else {
            super.play(topCard);
        }
    }

    @Override
    public String toString() {
        return super.toString() + " " + color;
    }
}
