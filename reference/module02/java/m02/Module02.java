package m02;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Builds a random deck of Uno and poker cards and plays through it. */
public class Module02 {
    private static final int CARDS_PER_TYPE = 10;
    private static final int HIGHEST_VALUE = 12;
    private static final int SHUFFLES = 3;
    private static final Random RANDOM = new Random();

    /**
     * Prints a shuffled deck, then plays its cards in sorted order.
     *
     * @param args not used
     */
    public static void main(String[] args) {
        List<Card> deck = buildDeck();
        for (int i = 0; i < SHUFFLES; i++) {
            Collections.shuffle(deck);
        }
        System.out.println(deck);

        Collections.sort(deck);
        playAll(deck);
    }

    /** Returns equally many random Uno and poker cards. */
    private static List<Card> buildDeck() {
        List<Card> deck = new ArrayList<>();
        for (int i = 0; i < CARDS_PER_TYPE; i++) {
            deck.add(new UnoCard(randomValue(), pickOne(Color.values())));
            deck.add(new PokerCard(randomValue(), pickOne(Suit.values())));
        }
        return deck;
    }

    /** Plays each card on the one before it, and the first card on itself. */
    private static void playAll(List<Card> deck) {
        Card topCard = deck.get(0);
        for (Card card : deck) {
            card.play(topCard);
            topCard = card;
        }
    }

    /** Returns a value from 1 to {@link #HIGHEST_VALUE}, both included. */
    private static int randomValue() {
        return RANDOM.nextInt(HIGHEST_VALUE) + 1;
    }

    /** Returns one of the options, each as likely as any other. */
    private static <T> T pickOne(T[] options) {
        return options[RANDOM.nextInt(options.length)];
    }
}
