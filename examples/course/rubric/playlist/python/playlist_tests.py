import unittest

from playlist import Playlist


class PlaylistTest(unittest.TestCase):
    def setUp(self):
        self.playlist = Playlist()
        self.playlist.add("Morning", 200)
        self.playlist.add("Noon", 105)

    def test_order(self):
        """Songs stay in the order in which they were added."""
        self.playlist.add("Evening", 90)
        self.assertEqual(self.playlist.titles(), ["Morning", "Noon", "Evening"])

    def test_remove(self):
        """Removing a song leaves the others."""
        self.playlist.remove("Morning")
        self.assertEqual(self.playlist.titles(), ["Noon"])

    def test_remove_unknown(self):
        """Removing a song that is not there raises KeyError."""
        with self.assertRaises(KeyError):
            self.playlist.remove("Night")

    def test_running_time(self):
        """The running time is in minutes and seconds, such as 5:05."""
        self.assertEqual(self.playlist.running_time(), "5:05")

    def test_no_length(self):
        """A song must last at least a second."""
        with self.assertRaises(ValueError):
            self.playlist.add("Silence", 0)
        self.playlist.add("Click", 1)
        self.assertEqual(self.playlist.titles(), ["Morning", "Noon", "Click"])


if __name__ == "__main__":
    unittest.main()
