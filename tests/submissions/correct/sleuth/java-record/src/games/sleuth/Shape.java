package games.sleuth;

public enum Shape { CIRCLE, DIAMOND, HEXAGON, RHOMBUS }
