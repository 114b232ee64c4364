package m02;

/**
 * The parent class for all the cards.
 */
public abstract class Card implements Comparable<Card> {
    private int value;

    /**
     * Makes a card.
     * @param v the value
     */
    public Card(int v) {
        value = v;
    }

    public int getValue() {
        return value;
    }

    // plays the card and says who won
    public void play(Card topCard) {
        if (this.equals(topCard)) {
            System.out.println("I just played a " + this.toString());
        } else {
            if (this.value > topCard.value) {
                System.out.println("AND THE WINNER IS.... " + this.toString());
            } else if (this.value < topCard.value) {
                System.out.println("AND THE WINNER IS.... " + topCard.toString());
            } else {
                System.out.println("IT'S A TIE!!");
            }
        }
    }

    @Override
    public int compareTo(Card other) {
        return this.toString().compareTo(other.toString());
    }

    @Override
    public boolean equals(Object obj) {
        if (obj == null) {
            return false;
        }
        return this.toString().equals(obj.toString());
    }

    @Override
    public String toString() {
        return this.getClass().getSimpleName() + ": " + value;
    }
}
