import unittest

from playlist import Playlist


class EdgeTest(unittest.TestCase):
    def test_empty(self):
        """An empty playlist has a running time."""
        self.assertEqual(Playlist().running_time(), "0:00")

    def test_long(self):
        """A long playlist has a running time."""
        playlist = Playlist()
        playlist.add("Symphony", 4500)
        self.assertEqual(playlist.running_time(), "75:00")

    def test_repeated(self):
        """A song may be there twice."""
        playlist = Playlist()
        for title in ("Chorus", "Verse", "Chorus"):
            playlist.add(title, 30)
        playlist.remove("Chorus")
        self.assertEqual(playlist.titles(), ["Verse", "Chorus"])
