from common.supporting_lines import Lines


def test_a_figure_is_not_supplied_by_the_decimals_of_another():
    lines = Lines(["The firm guided on vaccine sales, which were $2.5bn.", "It expects $5bn."])
    assert lines.bearing_on("The firm guided on vaccine sales of $5bn.", {0: 0.9, 1: 0.2}) == [0, 1]
