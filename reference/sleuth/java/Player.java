import java.util.List;
import java.util.function.Predicate;

/** A player who keeps a hand of cards hidden and answers questions about it. */
public class Player {
    private final List<Card> hand;

    /**
     * Creates a player.
     *
     * @param hand the cards to hold; they are copied, so later changes to the list do not reach the player
     */
    public Player(List<Card> hand) {
        this.hand = List.copyOf(hand);
    }

    /**
     * Counts the cards of one colour.
     *
     * @param colour the colour to look for
     * @return how many cards in the hand have it
     */
    public int howManyColour(Colour colour) {
        return count(card -> card.getColour() == colour);
    }

    /**
     * Counts the cards with one shape.
     *
     * @param shape the shape to look for
     * @return how many cards in the hand have it
     */
    public int howManyShape(Shape shape) {
        return count(card -> card.getShape() == shape);
    }

    /**
     * Counts the cards with one number.
     *
     * @param number the number to look for
     * @return how many cards in the hand have it
     */
    public int howManyNumber(int number) {
        return count(card -> card.getNumber() == number);
    }

    /**
     * Counts the cards that match a colour and a number.
     *
     * @param colour the colour to look for
     * @param number the number to look for
     * @return how many cards in the hand have both
     */
    public int howManyColourNumber(Colour colour, int number) {
        return count(card -> card.getColour() == colour && card.getNumber() == number);
    }

    /**
     * Counts the cards that match a colour and a shape.
     *
     * @param colour the colour to look for
     * @param shape the shape to look for
     * @return how many cards in the hand have both
     */
    public int howManyColourShape(Colour colour, Shape shape) {
        return count(card -> card.getColour() == colour && card.getShape() == shape);
    }

    /**
     * Counts the cards that match a shape and a number.
     *
     * @param shape the shape to look for
     * @param number the number to look for
     * @return how many cards in the hand have both
     */
    public int howManyShapeNumber(Shape shape, int number) {
        return count(card -> card.getShape() == shape && card.getNumber() == number);
    }

    /**
     * Answers a guess. The guess is a separate object from any card in the hand, so its
     * properties are compared: {@code card == guess} would always be false.
     *
     * @param guess the card to look for
     * @return true if a card in the hand has the same colour, shape and number
     */
    public boolean hasCard(Card guess) {
        return count(card -> card.getColour() == guess.getColour()
                && card.getShape() == guess.getShape()
                && card.getNumber() == guess.getNumber()) > 0;
    }

    /** Counts the cards that meet a condition. Every question is this loop with its own condition. */
    private int count(Predicate<Card> condition) {
        int matches = 0;
        for (Card card : hand) {
            if (condition.test(card)) {
                matches++;
            }
        }
        return matches;
    }
}
