package m02;

import java.util.*;

/**
 * Tries out the cards.
 */
public class Module02 {
	/**
	 * Runs the game.
	 * @param args unused
	 */
	public static void main(String[] args) {
		String[] colors = {"Blue", "Yellow", "Red", "Green"};
		String[] suits = {PokerCard.SPADE, PokerCard.HEART, PokerCard.CLUB, PokerCard.DIAMOND};
		Random rand = new Random();
		ArrayList<Card> cards = new ArrayList<>();
		for (int i = 0; i < 10; i++) {
			cards.add(new UnoCard(rand.nextInt(12) + 1, colors[rand.nextInt(4)]));
		}
		for (int i = 0; i < 10; i++) {
			cards.add(new PokerCard(rand.nextInt(12) + 1, suits[rand.nextInt(4)]));
		}
		Collections.shuffle(cards);
		Collections.shuffle(cards);

		System.out.println("Shuffled cards:");
		System.out.println(cards);
		System.out.println();

		Collections.sort(cards);
		System.out.println("=== Game on ===");
		for (int i = 0; i < cards.size(); i++) {
			cards.get(i).play(cards.get(i == 0 ? 0 : i - 1));
		}
	}
}
