from evenhand.reports import wording
from evenhand.result import Status


def test_each_status_has_its_own_label():
    assert len({wording.LABELS[status] for status in Status}) == len(Status)


def test_points_are_never_rounded_up():
    assert [wording.number(each) for each in (50.0, 49.999, 0.1 + 0.2, 0, 0.7 - 0.4)] == [
        "50",
        "49.99",
        "0.3",
        "0",
        "0.3",
    ]
