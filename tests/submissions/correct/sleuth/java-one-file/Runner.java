import java.util.LinkedList;
import java.util.List;

public class Runner
{
    public enum Shape { RHOMBUS, CIRCLE, DIAMOND, HEXAGON }

    public enum Colour { RED, GREEN, YELLOW, BLUE }

    public static class Card
    {
        // All three properties in one number, as digits in base 4.
        private final int code;

        public Card(Colour colour, Shape shape, int number)
        {
            code = number * 16 + colour.ordinal() * 4 + shape.ordinal();
        }

        public Colour getColour()
        {
            return Colour.values()[code / 4 % 4];
        }

        public Shape getShape()
        {
            return Shape.values()[code % 4];
        }

        public int getNumber()
        {
            return code / 16;
        }

        @Override
        public String toString()
        {
            return String.join(", ", String.valueOf(getNumber()), getColour().name(), getShape().name());
        }
    }

    public static class Player
    {
        private final boolean[][][] holds = new boolean[4][4][5];

        public Player(List<Card> cards)
        {
            for (Card card : cards)
                holds[card.getColour().ordinal()][card.getShape().ordinal()][card.getNumber()] = true;
        }

        public boolean hasCard(Card card)
        {
            return holds[card.getColour().ordinal()][card.getShape().ordinal()][card.getNumber()];
        }

        public int howManyColourNumber(Colour colour, int number)
        {
            int found = 0;
            for (Shape shape : Shape.values())
                found += hasCard(new Card(colour, shape, number)) ? 1 : 0;
            return found;
        }

        public int howManyColourShape(Colour colour, Shape shape)
        {
            int found = 0;
            for (int number = 1; number <= 4; number++)
                found += hasCard(new Card(colour, shape, number)) ? 1 : 0;
            return found;
        }

        public int howManyShapeNumber(Shape shape, int number)
        {
            int found = 0;
            for (Colour colour : Colour.values())
                found += hasCard(new Card(colour, shape, number)) ? 1 : 0;
            return found;
        }

        public int howManyColour(Colour colour)
        {
            int found = 0;
            for (Shape shape : Shape.values())
                found += howManyColourShape(colour, shape);
            return found;
        }

        public int howManyShape(Shape shape)
        {
            int found = 0;
            for (Colour colour : Colour.values())
                found += howManyColourShape(colour, shape);
            return found;
        }

        public int howManyNumber(int number)
        {
            int found = 0;
            for (Colour colour : Colour.values())
                found += howManyColourNumber(colour, number);
            return found;
        }
    }

    public static void main(String[] args)
    {
        List<Card> cards = new LinkedList<>();
        for (int number = 1; number <= 3; number++)
            cards.add(new Card(Colour.GREEN, Shape.HEXAGON, number));
        System.out.println(new Player(cards).howManyColour(Colour.GREEN));
    }
}
