public class Card {
	public enum Colour {
		YELLOW, BLUE, GREEN, RED;

		@Override
		public String toString() {
			return name().toLowerCase(java.util.Locale.ROOT);
		}
	}

	public enum Shape {
		DIAMOND("diamond"), HEXAGON("hexagon"), RHOMBUS("rhombus"), CIRCLE("circle");

		private final String label;

		Shape(String label) {
			this.label = label;
		}
	}

	final Colour c;
	final Shape s;
	final int n;

	public Card(Colour c, Shape s, int n) {
		this.c = c;
		this.s = s;
		this.n = n;
	}

	public Colour getColour() {
		return c;
	}

	public Shape getShape() {
		return s;
	}

	public int getNumber() {
		return n;
	}

	public boolean sameAs(Card other) {
		return c == other.c && s == other.s && n == other.n;
	}

	public String toString() {
		return n + ", " + c + ", " + s.label;
	}
}
