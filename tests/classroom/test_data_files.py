"""A class run after a data file has changed."""

from classroom.classes import RIGHT


def test_a_changed_data_file_is_graded_again(desk):
    desk.hand_in(ada=RIGHT)
    for content, graded in [("1", ["ada"]), ("1", []), ("2", ["ada"])]:
        (desk.submissions / "ada/start.txt").write_text(content)
        desk.run()
        assert desk.graded() == graded
