package m02;

public class PokerCard extends Card {
    private String suit;

    public PokerCard(int v, String s) {
        super(v);
        suit = s;
    }

    public String getSuit() {
        return suit;
    }

    @Override
    public String toString() {
        return super.toString() + suit;
    }
}
