package games.sleuth;

public enum Colour { BLUE, GREEN, RED, YELLOW }
