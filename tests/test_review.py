import planner


def found(review, kind):
    return [finding.points for finding in review.findings if finding.kind == kind]


def test_inconsistent_edges_are_listed_but_do_not_fail():
    review = planner.review(planner.load("example:better-path-found-late"))
    assert found(review, "inconsistent") == [("A", "B")]
    assert review.passed


def test_overestimates_ties_and_several_paths_are_found():
    edges = [
        ("S", "A", 1),
        ("S", "B", 1),
        ("A", "G", 1),
        ("B", "G", 1),
        ("S", "C", 1),
        ("C", "G", 5),
    ]
    review = planner.review(
        planner.Graph(
            edges, "S", "G", directed=True, heuristic={"S": 2, "A": 1, "B": 1, "C": 6, "G": 0}
        )
    )
    assert found(review, "overestimate") == [("C",)]
    assert found(review, "tie")[0] == ("A", "B")
    assert len(found(review, "several shortest paths")) == 1
    assert not review.passed


def test_the_example_puzzle_is_ready_to_hand_out():
    assert planner.review(planner.load("example:puzzle")).passed


def test_close_calls_in_a_scene():
    kite = [(5, -3), (6, 0), (5, 3.04), (4, 0)]
    review = planner.review(planner.Scene([kite], (0, 0), (10, 0), unit="cm"))
    assert found(review, "close totals")
    assert not found(review, "overestimate") and not found(review, "inconsistent")

    def sight(gap):
        scene = planner.Scene([[(4, gap), (6, 3), (3, 3)]], (0, 0), (10, 0), unit="cm")
        return ("Start", "Finish") in found(planner.review(scene), "close sight line")

    assert [sight(gap) for gap in (-0.5, -0.05, 0.05, 0.5)] == [False, True, True, False]


def test_the_work_is_compared_across_heuristics():
    review = planner.review(planner.load("example:navigation-grid"), compare={"octile": "octile"})
    work = {effort.heuristic: effort.expanded for effort in review.efforts}
    assert list(work) == ["none", "given", "octile", "perfect"]
    assert work["perfect"] < work["given"] == 44 <= work["none"]
