package m02;

import java.util.ArrayList;
import java.util.Collections;

/** The whole assignment in one file. */
public class Module02
{
    private static final char[] SUITS = {'\u2660', '\u2665', '\u2663', '\u2666'};
    private static final String[] COLORS = {"blue", "yellow", "red", "green"};

    /**
     * Plays twenty cards.
     * @param args command line arguments
     */
    public static void main(String[] args)
    {
        ArrayList<Card> pile = new ArrayList<Card>();
        while (pile.size() < 20)
        {
            int number = (int) (Math.random() * 12) + 1;
            int kind = (int) (Math.random() * 4);
            if (pile.size() % 2 == 0)
                pile.add(new UnoCard(number, COLORS[kind]));
            else
                pile.add(new PokerCard(number, SUITS[kind]));
        }
        for (int n = 0; n < 4; n++)
            Collections.shuffle(pile);
        System.out.println("My pile: " + pile);

        Collections.sort(pile);
        for (int n = 0; n < pile.size(); n++)
        {
            // As in the sample output, the second card also plays against itself.
            Card top = n > 1 ? pile.get(n - 1) : pile.get(n);
            pile.get(n).play(top);
        }
    }
}

/** Any card. */
abstract class Card implements Comparable<Card>
{
    private int value;

    /**
     * Sets up a card.
     * @param v the value
     */
    public Card(int v)
    {
        this.value = v;
    }

    /**
     * Getter for value.
     * @return the value
     */
    public int getValue()
    {
        return this.value;
    }

    /**
     * Prints what happens when this card is played.
     * @param topCard the card underneath
     */
    public void play(Card topCard)
    {
        if (this.equals(topCard))
        {
            System.out.print("I just played ");
            System.out.println(this);
        }
        else if (this.getValue() != topCard.getValue())
        {
            System.out.print("AND THE WINNER IS.... ");
            System.out.println(this.getValue() < topCard.getValue() ? topCard : this);
        }
        else
            System.out.println("A draw at " + this.getValue() + " each!");
    }

    /**
     * Compares by text.
     * @param that the other card
     * @return -1, 0 or 1
     */
    public int compareTo(Card that)
    {
        int gap = this.toString().compareTo(that.toString());
        return gap == 0 ? 0 : gap / Math.abs(gap);
    }

    /**
     * Checks for the same text.
     * @param that the other object
     * @return true if the text matches
     */
    public boolean equals(Object that)
    {
        return this.toString().equals(String.valueOf(that));
    }

    /**
     * Makes the text.
     * @return type and value
     */
    public String toString()
    {
        String type = this instanceof UnoCard ? "UnoCard" : "PokerCard";
        return type + ": " + this.value;
    }
}

/** An Uno card. */
class UnoCard extends Card
{
    private String color;

    /**
     * Sets up an Uno card.
     * @param v the value
     * @param c the color
     */
    public UnoCard(int v, String c)
    {
        super(v);
        this.color = c;
    }

    /**
     * Getter for color.
     * @return the color
     */
    public String getColor()
    {
        return this.color;
    }

    /**
     * Plays this card or draws.
     * @param topCard the card underneath
     */
    public void play(Card topCard)
    {
        if (topCard.getClass() != UnoCard.class)
            super.play(topCard);
        else if (this.getValue() != topCard.getValue() && !this.color.equals(((UnoCard) topCard).color))
            System.out.println("Drawing 1");
        else
            System.out.println("Playing " + this);
    }

    /**
     * Makes the text.
     * @return type, value and color
     */
    public String toString()
    {
        return super.toString() + this.color;
    }
}

/** A poker card. */
class PokerCard extends Card
{
    private char suit;

    /**
     * Sets up a poker card.
     * @param v the value
     * @param s the suit
     */
    public PokerCard(int v, char s)
    {
        super(v);
        this.suit = s;
    }

    /**
     * Getter for suit.
     * @return the suit
     */
    public char getSuit()
    {
        return this.suit;
    }

    /**
     * Makes the text.
     * @return type, value and suit
     */
    public String toString()
    {
        return super.toString() + this.suit;
    }
}
