import java.util.*;

public class TestDeck
{
    public static void main(String[] args)
    {
        Deck deck = new Deck();
        System.out.println("1) " + deck);
        System.out.println("2) size=" + deck.getSize() + " duplicates=" + deck.containsDuplicates());
        deck.shuffle();
        System.out.println("3) " + deck);
        System.out.println("4) duplicates=" + deck.containsDuplicates());

        GoFishHand[] hands = {new GoFishHand(), new GoFishHand()};
        for (int n = 0; n < 14; n++)
            hands[n % 2].add(deck.deal());
        System.out.println("5) " + hands[0] + " versus " + hands[1]);
        System.out.println("6) size=" + deck.getSize());
    }

    static class GoFishHand extends ArrayList<Card>
    {
    }
}

class Card
{
    public static final int HEARTS = 100;
    public static final int CLUBS = 200;
    public static final int SPADES = 300;
    public static final int DIAMONDS = 400;
    public static final int ACE = 1;
    public static final int JACK = 11;
    public static final int QUEEN = 12;
    public static final int KING = 13;

    private static final Map<Integer, String> LETTERS = Map.of(
        HEARTS, "h", CLUBS, "c", SPADES, "s", DIAMONDS, "d", ACE, "A", 10, "T", JACK, "J", QUEEN, "Q", KING, "K");

    public final int rank;
    public final int suit;
    Card next;

    Card(int rank, int suit)
    {
        this.rank = rank;
        this.suit = suit;
    }

    public int getRank()
    {
        return rank;
    }

    public int getSuit()
    {
        return suit;
    }

    public Card getNextCard()
    {
        return next;
    }

    public void setNextCard(Card card)
    {
        next = card;
    }

    public boolean equals(Object thing)
    {
        return thing != null && thing.getClass() == getClass()
            && ((Card) thing).rank == rank && ((Card) thing).suit == suit;
    }

    public String toString()
    {
        return LETTERS.getOrDefault(rank, Integer.toString(rank)) + LETTERS.get(suit);
    }
}

// Every walk along the list is recursive.
class Deck
{
    static final int LIMIT = 52;

    private Card top = null;
    private int size = 0;
    private Random dice = new Random();

    Deck()
    {
        int[] suits = {Card.HEARTS, Card.CLUBS, Card.SPADES, Card.DIAMONDS};
        for (int n = 0; n < LIMIT; n++)
            addToEnd(Card.ACE + n % 13, suits[n / 13]);
    }

    public void addToEnd(int rank, int suit)
    {
        if (size < LIMIT)
            insert(rank, suit, size);
    }

    public int getSize()
    {
        return size;
    }

    public Card get(int index)
    {
        return index == 0 ? top : get(index - 1).next;
    }

    public void remove(int index)
    {
        top = without(top, index);
        size--;
    }

    public void insert(int rank, int suit, int index)
    {
        top = with(top, new Card(rank, suit), index);
        size++;
    }

    public Card deal()
    {
        Card card = top;
        remove(0);
        return new Card(card.rank, card.suit);
    }

    public void shuffle()
    {
        Card rest = top;
        top = null;
        for (int placed = 0; rest != null; placed++)
        {
            Card card = rest;
            rest = rest.next;
            top = with(top, card, dice.nextInt(placed + 1));
        }
    }

    public boolean containsDuplicates()
    {
        return repeats(top);
    }

    public String toString()
    {
        return text(top);
    }

    private static Card without(Card list, int index)
    {
        if (index == 0)
            return list.next;
        list.next = without(list.next, index - 1);
        return list;
    }

    private static Card with(Card list, Card card, int index)
    {
        if (index == 0)
        {
            card.next = list;
            return card;
        }
        list.next = with(list.next, card, index - 1);
        return list;
    }

    private static boolean repeats(Card list)
    {
        return list != null && (holds(list.next, list) || repeats(list.next));
    }

    private static boolean holds(Card list, Card card)
    {
        return list != null && (list.equals(card) || holds(list.next, card));
    }

    private static String text(Card list)
    {
        return list == null ? "" : list + text(list.next);
    }
}
