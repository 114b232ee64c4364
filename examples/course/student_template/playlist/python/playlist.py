"""A list of songs."""


class Playlist:
    """Songs, in the order in which they were added."""
