package evenhand;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Scanner;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Does what submissions usually do, so that the classes they need end up in the class-data archives. */
final class Rehearsal implements Comparable<Rehearsal> {
    private enum Size { SMALL, LARGE }

    private record Pair(int number, Size size) { }

    private final List<Integer> numbers;
    private final Random random = new Random();
    private int count;

    Rehearsal(List<Integer> numbers) {
        this.numbers = new ArrayList<>(List.copyOf(numbers));
    }

    @Override
    public int compareTo(Rehearsal other) {
        return Integer.compare(numbers.size(), other.numbers.size());
    }

    public static void main(String[] args) {
        List<Pair> pairs = new ArrayList<>();
        try (Scanner keyboard = new Scanner(System.in)) {
            for (Size size : Size.values()) {
                pairs.add(new Pair(new Random().nextInt(2) + (int) Math.random(), size));
            }
            pairs.add(new Pair(keyboard.nextInt(), Size.valueOf("SMALL")));
        }
        Collections.shuffle(pairs);
        pairs.sort(Comparator.comparing(Pair::size));
        String[] words = pairs.stream().filter(pair -> pair.number >= 0).map(Pair::toString).toArray(String[]::new);
        Arrays.sort(words);
        Object first = pairs.get(0);
        String name = switch (pairs.get(0).size) {
            case SMALL -> first instanceof Pair pair && pair.equals(pairs.get(1)) ? "same" : "other";
            case LARGE -> Arrays.stream(words).collect(Collectors.joining(" "));
        };
        switch (name) {
            case "same" -> System.out.println(new HashSet<>(pairs));
            default -> System.out.println(new StringJoiner(" ").add(name) + " " + Objects.hash(first));
        }
        System.out.printf("%c %s %d %.2f%n", 'a', name, pairs.stream().count(), 0.5);
    }
}
