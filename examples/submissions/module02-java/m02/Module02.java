package m02;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Random;

public class Module02 {
    public static void main(String[] args) {
        String[] colors = {"Blue", "Yellow", "Red", "Green"};
        String[] suits = {"♠", "♥", "♣", "♦"};
        Random rand = new Random();
        ArrayList<Card> cards = new ArrayList<Card>();

        // make the cards
        for (int i = 0; i < 10; i++) {
            cards.add(new UnoCard(rand.nextInt(12) + 1, colors[rand.nextInt(4)]));
            cards.add(new PokerCard(rand.nextInt(12) + 1, suits[rand.nextInt(4)]));
        }

        Collections.shuffle(cards);
        Collections.shuffle(cards);
        Collections.shuffle(cards);
        System.out.println(cards);
        Collections.sort(cards);

        for (int i = 0; i < cards.size(); i++) {
            if (i == 0) {
                cards.get(i).play(cards.get(i));
            } else {
                cards.get(i).play(cards.get(i - 1));
            }
        }
    }
}
