import java.util.Comparator;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** A double-ended queue. Its nodes form a ring, which an anchor with no item closes. */
public class LinkedDeque<T> implements Iterable<T> {
    private final Node anchor = new Node();
    private int size;

    private class Node {
        private T item;
        private Node before = this;
        private Node after = this;
    }

    public int size() {
        return size;
    }

    public void addFirst(T item) {
        insertAfter(anchor, item);
    }

    public void addLast(T item) {
        insertAfter(anchor.before, item);
    }

    public T removeFirst() {
        return unlink(anchor.after);
    }

    public T removeLast() {
        return unlink(anchor.before);
    }

    @Override
    public Iterator<T> iterator() {
        return new Walk();
    }

    public T largest(Comparator<T> order) {
        requireItems();
        T best = anchor.after.item;
        for (T item : this) {
            if (order.compare(item, best) > 0) {
                best = item;
            }
        }
        return best;
    }

    private void insertAfter(Node before, T item) {
        Node node = new Node();
        node.item = item;
        node.before = before;
        node.after = before.after;
        node.after.before = node;
        before.after = node;
        size++;
    }

    private T unlink(Node node) {
        requireItems();
        node.before.after = node.after;
        node.after.before = node.before;
        size--;
        return node.item;
    }

    private void requireItems() {
        if (size == 0) {
            throw new NoSuchElementException("empty deque");
        }
    }

    private class Walk implements Iterator<T> {
        private Node last = anchor;

        @Override
        public boolean hasNext() {
            return last.after != anchor;
        }

        @Override
        public T next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            last = last.after;
            return last.item;
        }
    }
}
