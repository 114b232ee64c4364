import java.util.Random;
import java.util.StringJoiner;

/**
 * A deck of cards, kept as a linked list in which each card points to the one below it.
 * Index 0 is the top card.
 *
 * <p>Only {@link #insert} and {@link #remove} change the links and the size. Every other change
 * goes through them, so the two cannot drift apart. The class is final because its constructor
 * calls methods that a subclass could otherwise replace.
 */
public final class Deck {
    /** The number of cards in a full deck. */
    public static final int MAX_SIZE = 52;

    private final Random random = new Random();
    private Card first;
    private int size;

    /** Creates a full deck, suit by suit, each from ace to king. */
    public Deck() {
        for (int suit = Card.SPADES; suit <= Card.CLUBS; suit++) {
            for (int rank = Card.ACE; rank <= Card.KING; rank++) {
                addToEnd(rank, suit);
            }
        }
    }

    /**
     * Puts a new card at the bottom, unless the deck is full.
     *
     * @param rank the rank of the new card
     * @param suit the suit of the new card
     */
    public void addToEnd(int rank, int suit) {
        if (size < MAX_SIZE) {
            insert(rank, suit, size);
        }
    }

    /**
     * Returns the size of this deck.
     *
     * @return how many cards it holds
     */
    public int getSize() {
        return size;
    }

    /**
     * Finds a card by walking down from the top.
     *
     * @param index the position of a card in the deck
     * @return the card there, which stays in the deck
     */
    public Card get(int index) {
        Card card = first;
        for (int step = 0; step < index; step++) {
            card = card.getNext();
        }
        return card;
    }

    /**
     * Takes a card out by linking past it.
     *
     * @param index the position of a card in the deck
     */
    public void remove(int index) {
        if (index == 0) {
            first = first.getNext();
        } else {
            Card previous = get(index - 1);
            previous.setNext(previous.getNext().getNext());
        }
        size--;
    }

    /**
     * Puts a new card in. It is linked to the rest of the deck first, or the rest would be lost.
     *
     * @param rank the rank of the new card
     * @param suit the suit of the new card
     * @param index the position it will have, from 0 (the top) to the size (the bottom)
     */
    public void insert(int rank, int suit, int index) {
        Card card = new Card(rank, suit);
        if (index == 0) {
            card.setNext(first);
            first = card;
        } else {
            Card previous = get(index - 1);
            card.setNext(previous.getNext());
            previous.setNext(card);
        }
        size++;
    }

    /**
     * Takes the top card off a deck that is not empty.
     *
     * @return the card that was on top
     */
    public Card deal() {
        Card top = first;
        remove(0);
        return top;
    }

    /**
     * Puts the cards in a random order, each order as likely as any other. It picks one of the
     * cards that have not moved yet, moves it to the bottom, and repeats until all have moved.
     */
    public void shuffle() {
        for (int unmoved = size; unmoved > 0; unmoved--) {
            int index = random.nextInt(unmoved);
            Card card = get(index);
            remove(index);
            addToEnd(card.getRank(), card.getSuit());
        }
    }

    /**
     * Compares each card with every card below it.
     *
     * @return true if any two are equal
     */
    public boolean containsDuplicates() {
        for (Card card = first; card != null; card = card.getNext()) {
            for (Card below = card.getNext(); below != null; below = below.getNext()) {
                if (card.equals(below)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Describes this deck.
     *
     * @return its cards from top to bottom, with spaces between them
     */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        for (Card card = first; card != null; card = card.getNext()) {
            text.add(card.toString());
        }
        return text.toString();
    }
}
