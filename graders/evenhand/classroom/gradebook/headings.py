"""The headings under which the instructor is told about rows of the gradebook."""

from enum import Enum


class Heading(Enum):
    """Each names the cause and, where there is one, the way out. They are shown in this order."""

    NO_WORK = "In the gradebook, but with no submission"
    NO_ROW = "Submitted, but not found in the gradebook"
    NO_NAMES = (
        "Not entered, since the export has no names, and the download's numbers are not its ids. "
        "Export again, with First Name and Last Name"
    )
    ANONYMOUS = (
        "Not entered, since Canvas grades this assignment anonymously, and imports no grades until they are posted. "
        "Enter them in SpeedGrader, or turn anonymous grading off, then download and export again"
    )
    NO_GROUP = "Not entered, since no row of the worksheet is in this group. Download and export again"
    OTHER_NAME = (
        "Not entered, since the row with this number has another name. "
        "Export this assignment's worksheet again. For a group, name its members with --groups"
    )
    NOT_A_MEMBER = "Not entered, since the student who sent it is not in this group. Mend the table of groups"
    UNCLEAR = "Not entered, since the gradebook cannot tell them apart"
    SHARED_ROW = "Not entered, since more than one submission is theirs. Enter the grade by hand, or mend the groups"
    NO_SCORE = "Not entered, since they have no final score yet"
    GAVE_WAY = "Not entered, since there was nothing to grade, and another submission is theirs"
    EXCUSED = "Not entered, since they are excused"
    NOT_APPLICABLE = (
        "Not entered, since Canvas drops a grade where it wrote N/A. "
        "Assign the work to them or, if grading is anonymous, post the grades. Then export again"
    )
    LOCKED = (
        "Not entered, since Moodle says that the grade cannot be changed. "
        "Clear its lock or override in Moodle's gradebook, and export again"
    )
    ABOVE_MAXIMUM = (
        "Not entered, since Moodle skips a grade above the maximum. "
        "Set the total to full marks at most, or enter the bonus in Moodle's gradebook"
    )
    DISPLAY = (
        "Not entered, since Blackboard may not read points in a column that is shown as {display}. "
        "Set the column's primary display to Score, and export again"
    )
    PERHAPS_A_GROUP = (
        "Entered for the sender alone, though the work has another name. If it is a group's, "
        "name the members with --groups"
    )
    SEVERAL_GROUPS = "Entered for the sender alone, who is in several groups. Mend the table of groups"
    DEFAULT_GROUP = (
        "Moodle's default group is all who are in no group, or in several. They share one submission, "
        "so check that it is the work of each"
    )
    UNKNOWN_MEMBER = "Left out of the table of groups. Give each line a group, and an id that the gradebook has"
    REPLACED = "Grades that were replaced"
