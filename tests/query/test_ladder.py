from mmos_tui.model.evidence import Check
from mmos_tui.query.choices import Choice
from mmos_tui.query.ladder import align, ladder_of


def ladder(winner, *trace, branches=()):
    return ladder_of(Choice(1, 0, winner, winner, "", None, trace, ""), branches)


def tree(*nodes):
    checks = (
        Check(name, status == "success", "", depth=d, status=status) for d, name, status in nodes
    )
    return ladder("go", *checks)


def test_a_list_goes_on_with_the_branches_after_its_winner():
    rungs = ladder("b", Check("a", False, "no"), Check("b", True, "yes"), branches="abc")
    assert [(r.branch, r.verdict) for r in rungs] == [
        ("a", "declined"),
        ("b", "won"),
        ("c", "unreached"),
    ]


def test_only_the_last_of_two_nodes_with_the_winners_name_won():
    rungs = tree((0, "go", "success"), (1, "a", "failure"), (1, "go", "success"), (1, "b", None))
    assert [rung.verdict for rung in rungs] == ["applied", "declined", "won", "unreached"]


def test_nodes_that_share_a_name_are_paired_by_their_place_in_the_tree():
    left = tree(
        (0, "seq", "failure"), (1, "see", "failure"), (0, "seq", "success"), (1, "go", None)
    )
    right = tree((0, "seq", "failure"), (0, "seq", "success"), (1, "see", None), (1, "go", None))
    assert align(left, right) == [(0, 0), (1, None), (2, 1), (None, 2), (3, 3)]


def test_each_side_of_a_list_keeps_its_own_order():
    left, right = (ladder("", *(Check(n, False, "no") for n in names)) for names in ("abc", "bca"))
    assert align(left, right) == [(0, None), (1, 0), (2, 1), (None, 2)]


def test_scores_are_ranked_and_still_paired_by_name():
    left = ladder("a", Check("b", False, "", score=1), Check("a", True, "", score=2))
    right = ladder("b", Check("b", True, "", score=3), Check("a", False, "", score=2))
    assert [(r.branch, r.verdict) for r in left] == [("a", "won"), ("b", "passed_over")]
    assert align(left, right) == [(0, 1), (1, 0)]
