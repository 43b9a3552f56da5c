import pytest

from tui_ir.teaching.exercises.question import Question


@pytest.mark.parametrize(
    "answer, right, wrong",
    [
        (7 / 12, ["0.583", "0,58", " ,583 ", "7/12", "58.3 %", "+0.5833"], ["0.57", "-0.583"]),
        (0.0, ["0", "−0,0", "0."], ["", "nan", "0/0", "1e999999999", "9" * 5000, "0 0", "²"]),
        (6, ["6", "6,0"], ["6.004", "six"]),
        ([3, 1, 2], ["3 1 2", "3,1,2", "d3 > d1 > d2"], ["1 2 3", "312", "3 1", "none"]),
        ("00000001 10101000", ["0000000110101000", "0000 0001 1010 1000"], ["110101000", "2"]),
    ],
)
def test_answers_as_students_type_them(answer, right, wrong):
    question = Question("?", answer, [])
    assert [typed for typed in right + wrong if question.check(typed).is_right] == right


def test_a_set_may_come_in_any_order():
    question = Question("?", [1, 4], [], is_set=True)
    assert question.check("{4, 1}").is_right and not question.check("1 1 4").is_right


def test_a_slip_is_named_only_if_it_can_be_told_apart():
    question = Question("?", 0.5, [], {"too near": 0.508, "first": 0.7, "second": 0.703})
    assert question.slips == {"first": 0.7}
    assert question.check("0,70") == (False, "first")
    assert "Close" in question.check("0.51").message
