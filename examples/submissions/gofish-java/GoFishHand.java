import java.util.*;

public class GoFishHand extends ArrayList<Card> {
}
