package cards.gofish;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A linked list that knows both of its ends. */
public final class Deck {
  public static final int CAPACITY = 4 * 13;

  private final RandomGenerator generator = new SplittableRandom();
  private Card tail;
  private Card head;
  private int count;

  public Deck() {
    for (int rank = Card.ACE; rank >= 2; rank--) {
      for (final int suit : List.of(Card.CLUBS, Card.DIAMONDS, Card.HEARTS, Card.SPADES)) {
        addToEnd(suit, rank);
      }
    }
  }

  public void addToEnd(final int suit, final int rank) {
    link(tail, new Card(suit, rank));
  }

  public int size() {
    return count;
  }

  public Card get(final int index) {
    return stream().skip(Objects.checkIndex(index, count)).findFirst().orElseThrow();
  }

  public void remove(final int index) {
    final Card gone = get(index);
    final Card before = index == 0 ? null : get(index - 1);
    if (before == null) {
      head = gone.next();
    } else {
      before.setNext(gone.next());
    }
    if (gone == tail) {
      tail = before;
    }
    gone.setNext(null);
    count--;
  }

  public void insert(final int rank, final int suit, final int index) {
    link(index == 0 ? null : get(index - 1), new Card(suit, rank));
  }

  public Card deal() {
    final Card top = get(0);
    remove(0);
    return top;
  }

  public void shuffle() {
    final List<Card> loose = new ArrayList<>(stream().toList());
    for (int i = loose.size() - 1; i > 0; i--) {
      Collections.swap(loose, i, generator.nextInt(0, i + 1));
    }
    head = null;
    tail = null;
    count = 0;
    loose.forEach(card -> link(tail, card));
  }

  public boolean containsDuplicates() {
    return stream().distinct().count() < count;
  }

  @Override
  public String toString() {
    return stream().toList().toString();
  }

  private Stream<Card> stream() {
    return Stream.iterate(head, Objects::nonNull, Card::next);
  }

  private void link(final Card before, final Card card) {
    if (count == CAPACITY) {
      throw new IllegalStateException("the deck is full");
    }
    if (before == null) {
      card.setNext(head);
      head = card;
    } else {
      card.setNext(before.next());
      before.setNext(card);
    }
    if (before == tail) {
      tail = card;
    }
    count++;
  }
}
