import java.util.Comparator;
import java.util.Iterator;

/** A double-ended queue. TASK.md says what to write. */
public class LinkedDeque<T> implements Iterable<T> {
    public int size() {
        throw new UnsupportedOperationException("Write LinkedDeque.size");
    }

    public void addLast(T item) {
        throw new UnsupportedOperationException("Write LinkedDeque.addLast");
    }

    @Override
    public Iterator<T> iterator() {
        throw new UnsupportedOperationException("Write LinkedDeque.iterator");
    }

    public T largest(Comparator<T> order) {
        throw new UnsupportedOperationException("Write LinkedDeque.largest");
    }
}
