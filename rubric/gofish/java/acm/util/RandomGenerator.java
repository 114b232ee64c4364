package acm.util;

import java.util.Random;

/**
 * Evenhand's stand-in for the ACM library's random generator, whose licence does not let us ship it.
 *
 * <p>No range is checked: work that runs on the real library, which checks none, must run here too.
 */
public class RandomGenerator extends Random {
    private static final long serialVersionUID = 1L;
    private static RandomGenerator shared;

    /** Creates a generator with a sequence of its own. */
    public RandomGenerator() {}

    /** Returns the one generator that the whole program shares. */
    public static synchronized RandomGenerator getInstance() {
        if (shared == null) {
            shared = new RandomGenerator();
        }
        return shared;
    }

    /** Returns an integer from 0 up to, but not including, {@code count}; 0 if {@code count} is 0. */
    @Override
    public int nextInt(int count) {
        return nextInt(0, count - 1);
    }

    /** Returns an integer from {@code low} to {@code high}. Unlike in the JDK, both ends are included. */
    @Override
    public int nextInt(int low, int high) {
        long choices = (long) high - low + 1;
        return (int) (low + (long) (choices * nextDouble()));
    }

    /** Returns a number from {@code low} up to, but not including, {@code high}. */
    @Override
    public double nextDouble(double low, double high) {
        return low + (high - low) * nextDouble();
    }

    /** Returns true with the given probability, from 0 (never) to 1 (always). */
    public boolean nextBoolean(double probability) {
        return nextDouble() < probability;
    }
}
