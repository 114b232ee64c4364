import java.util.ArrayList;

public class Runner {
    public static void main(String[] args) {
        Card first = new Card(Colour.RED, Shape.CIRCLE, 3);
        ArrayList<Card> cards = new ArrayList<Card>();
        cards.add(first);
        cards.add(new Card(Colour.RED, Shape.DIAMOND, 1));
        cards.add(new Card(Colour.BLUE, Shape.HEXAGON, 3));
        Player p = new Player(cards);
        System.out.println(p.howManyColour(Colour.RED)); // should be 2
        System.out.println(p.hasCard(first)); // should be true
    }
}
