"""A list of songs."""


class Playlist:
    """Songs, in the order in which they were added."""

    def __init__(self) -> None:
        self._songs: list[tuple[str, int]] = []

    def add(self, title: str, seconds: int) -> None:
        """Add a song at the end."""
        if seconds < 1:
            raise ValueError("A song lasts at least a second.")
        self._songs.append((title, seconds))

    def remove(self, title: str) -> None:
        """Remove the first song with this title."""
        if title not in self.titles():
            raise KeyError(title)
        del self._songs[self.titles().index(title)]

    def titles(self) -> list[str]:
        """The titles, in order."""
        return [title for title, _ in self._songs]

    def running_time(self) -> str:
        """The length of all the songs together, such as 5:05."""
        minutes, seconds = divmod(sum(length for _, length in self._songs), 60)
        return f"{minutes}:{seconds:02}"
