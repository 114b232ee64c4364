package m02;

/** The color of an Uno card. */
public enum Color {
    BLUE,
    YELLOW,
    RED,
    GREEN
}
