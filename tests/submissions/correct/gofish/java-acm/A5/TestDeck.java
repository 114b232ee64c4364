import acm.program.*;

public class TestDeck extends ConsoleProgram {
	public static void main(String[] args) {
		new TestDeck().start(args);
	}

	public void run() {
		Deck d = new Deck();
		show("Fresh from the box:", d);
		d.shuffle();
		show("Once shuffled:", d);

		GoFishHand h1 = new GoFishHand(), h2 = new GoFishHand();
		for (int i = 0; i < 7; i++) {
			h1.add(d.deal());
			h2.add(d.deal());
		}
		println("Player 1 holds:");
		println(h1);
		println();
		println("Player 2 holds:");
		println(h2);
		println();
		println("What remains:");
		println(d);
		print("Number of cards: ");
		println(d.getDeckSize());
	}

	private void show(String title, Deck d) {
		println(title);
		println(d);
		println("Number of cards: " + d.getDeckSize());
		println(d.containsDuplicates() ? "Found a duplicate card" : "Found no duplicate cards");
		println();
	}
}
