import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an instructor would write for Go Fish in JUnit 5: 30 checks, compiled with the submission. */
class GoFishChecks {
    private static final int[] SUITS = {Card.SPADES, Card.HEARTS, Card.DIAMONDS, Card.CLUBS};
    private static final int[] RANKS = {Card.ACE, 2, 3, 4, 5, 6, 7, 8, 9, 10, Card.JACK, Card.QUEEN, Card.KING};
    private final Card seven = new Card(7, Card.HEARTS);

    private static List<String> names(Deck deck) {
        List<String> names = new ArrayList<>();
        for (int index = 0; index < deck.getSize(); index++) {
            names.add(deck.get(index).toString());
        }
        return names;
    }

    private static Deck holding(int count) {
        Deck deck = new Deck();
        while (deck.getSize() > count) {
            deck.deal();
        }
        return deck;
    }

    private static void adds(int count, int size) {
        Deck deck = holding(count);
        List<String> expected = names(deck);
        expected.add("7h");
        deck.addToEnd(7, Card.HEARTS);
        assertEquals(expected.subList(0, size), names(deck));
    }

    private static void removes(int index) {
        Deck deck = new Deck();
        List<String> expected = names(deck);
        expected.remove(index);
        deck.remove(index);
        assertEquals(expected, names(deck));
    }

    private static void inserts(int index) {
        Deck deck = holding(5);
        List<String> expected = names(deck);
        expected.add(index, "7h");
        deck.insert(7, Card.HEARTS, index);
        assertEquals(expected, names(deck));
    }

    private static void shuffles(int count) {
        Deck deck = holding(count);
        List<String> before = names(deck);
        for (int round = 0; round < 10; round++) {
            deck.shuffle();
            assertEquals(new HashSet<>(before), new HashSet<>(names(deck)));
        }
        assertNotEquals(before, names(deck));
    }

    private static int timesMainPrints(String text) {
        PrintStream usual = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        try {
            TestDeck.main(new String[0]);
        } finally {
            System.setOut(usual);
        }
        return (printed + " ").split(text).length - 1;
    }

    @Test void constants() { assertEquals(13, Arrays.stream(RANKS).distinct().count()); }
    @Test void privateState() throws NoSuchFieldException {
        assertTrue(Modifier.isPrivate(Card.class.getDeclaredField("rank").getModifiers()));
    }
    @Test void getters() {
        assertEquals(List.of(7, Card.HEARTS), List.of(seven.getRank(), seven.getSuit()));
        assertNull(seven.getNext());
    }
    @Test void setter() {
        Card other = new Card(8, Card.CLUBS);
        seven.setNext(other);
        assertSame(other, seven.getNext());
    }
    @Test void equal() { assertEquals(seven, new Card(7, Card.HEARTS)); }
    @Test void otherRank() { assertNotEquals(seven, new Card(8, Card.HEARTS)); }
    @Test void otherSuit() { assertNotEquals(seven, new Card(7, Card.CLUBS)); }
    @Test void notACard() { assertFalse(seven.equals(null)); }
    @Test void cardText() {
        for (int card = 0; card < 52; card++) {
            String expected = "A23456789TJQK".charAt(card % 13) + "" + "shdc".charAt(card / 13);
            assertEquals(expected, new Card(RANKS[card % 13], SUITS[card / 13]).toString());
        }
    }
    @Test void newDeck() { assertEquals(52, new HashSet<>(names(new Deck())).size()); }
    @Test void addToEmpty() { adds(0, 1); }
    @Test void add() { adds(3, 4); }
    @Test void addToFull() { adds(52, 52); }
    @Test void removeFirst() { removes(0); }
    @Test void removeMiddle() { removes(20); }
    @Test void removeLast() { removes(51); }
    @Test void insertFirst() { inserts(0); }
    @Test void insertMiddle() { inserts(2); }
    @Test void insertLast() { inserts(5); }
    @Test void deal() {
        Deck deck = new Deck();
        for (String name : names(deck)) {
            assertEquals(name, deck.deal().toString());
        }
    }
    @Test void shuffle() { shuffles(52); }
    @Test void shufflePartDealt() { shuffles(20); }
    @Test void noDuplicates() { assertFalse(new Deck().containsDuplicates()); }
    @Test void duplicates() {
        Deck deck = holding(10);
        deck.addToEnd(deck.get(0).getRank(), deck.get(0).getSuit());
        assertTrue(deck.containsDuplicates());
    }
    @Test void deckText() { assertEquals(names(new Deck()), List.of(new Deck().toString().split(" "))); }
    @Test void hand() { assertEquals(new ArrayList<Card>(), new GoFishHand()); }
    @Test void mainDecks() { assertTrue(timesMainPrints("7h") >= 2); }
    @Test void mainReports() { assertTrue(timesMainPrints("duplicate") >= 2); }
    @Test void mainSize() { assertTrue(timesMainPrints("38") >= 1); }
    @Test void mainFullSize() { assertTrue(timesMainPrints("52") >= 1); }
}
