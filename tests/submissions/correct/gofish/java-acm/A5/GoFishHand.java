import java.util.*;

public class GoFishHand extends ArrayList<Card> {
	public GoFishHand() {
		super(7);
	}
}
