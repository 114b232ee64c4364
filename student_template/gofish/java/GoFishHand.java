// Make this class a list of cards, by inheritance. See TASK.md.
public class GoFishHand {
}
