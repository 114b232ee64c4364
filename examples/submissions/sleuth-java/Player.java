import java.util.List;

public class Player {
    List<Card> cards;

    public Player(List<Card> cards) {
        this.cards = cards;
    }

    public int howManyColour(Colour colour) {
        int count = 0;
        for (Card c : cards) {
            if (c.getColour() == colour) {
                count++;
            }
        }
        return count;
    }

    public int howManyShape(Shape shape) {
        int count = 0;
        for (Card c : cards) {
            if (c.getShape() == shape) {
                count++;
            }
        }
        return count;
    }

    public int howManyNumber(int number) {
        int count = 0;
        for (Card c : cards) {
            if (c.getNumber() == number) {
                count++;
            }
        }
        return count;
    }

    public int howManyColourNumber(Colour colour, int number) {
        int count = 0;
        for (Card c : cards) {
            if (c.getColour() == colour && c.getNumber() == number) {
                count++;
            }
        }
        return count;
    }

    public int howManyColourShape(Colour colour, Shape shape) {
        int count = 0;
        for (Card c : cards) {
            if (c.getColour() == colour || c.getShape() == shape) {
                count++;
            }
        }
        return count;
    }

    public int howManyShapeNumber(Shape shape, int number) {
        int count = 0;
        for (Card c : cards) {
            if (c.getShape() == shape && c.getNumber() == number) {
                count++;
            }
        }
        return count;
    }

    public boolean hasCard(Card card) {
        return cards.contains(card);
    }
}
