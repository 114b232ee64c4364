from evenhand.checks import criterion, run


@criterion("teller.session")
def test_visit(work):
    """The teller prints the account after each command, until quit."""
    visit = run(work.Teller, "Ada", typed="deposit 50\nwithdraw 19.5\nquit\n")
    assert visit.lines == ["Ada: $50.00", "Ada: $30.50"]
    assert visit.ended_by_choice


@criterion("teller.session")
def test_refusal(work):
    """The teller says when there is not enough money, and carries on."""
    visit = run(work.Teller, "Alan", typed="withdraw 5\ndeposit 2\nquit\n")
    assert visit.lines == ["Not enough money", "Alan: $2.00"]
