import unittest

from durations import parse, show
from gradescope_utils.autograder_utils.decorators import partial_credit, visibility, weight


class Durations(unittest.TestCase):
    @weight(2)
    def test_show(self):
        """Shows minutes as H:MM"""
        self.assertEqual(show(65), "1:05")

    @partial_credit(3)
    def test_parse(self, set_score=None):
        """Reads H:MM"""
        examples = {"0:00": 0, "0:45": 45, "2:30": 150}
        set_score(sum(parse(text) == minutes for text, minutes in examples.items()))

    @weight(1)
    @visibility("after_due_date")
    def test_refuses(self):
        """Refuses sixty minutes"""
        with self.assertRaises(ValueError):
            parse("1:60")
