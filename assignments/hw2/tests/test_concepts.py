"""These tests look at the form of an answer, not at whether it is right."""


def check_form(answer):
    letter = answer.strip().strip("().").strip().upper() if isinstance(answer, str) else None
    assert letter in ("A", "B", "C", "D"), "The answer must be one letter, A to D, in quotes."


def test_answer_1(student):
    """Answer 1 is a letter (this does not tell whether it is right)."""
    check_form(student.ANSWER_1)


def test_answer_2(student):
    """Answer 2 is a letter (this does not tell whether it is right)."""
    check_form(student.ANSWER_2)


def test_answer_3(student):
    """Answer 3 is a letter (this does not tell whether it is right)."""
    check_form(student.ANSWER_3)


def test_answer_4(student):
    """Answer 4 is a letter (this does not tell whether it is right)."""
    check_form(student.ANSWER_4)


def test_answer_5(student):
    """Answer 5 is a letter (this does not tell whether it is right)."""
    check_form(student.ANSWER_5)


def test_answer_6(student):
    """Answer 6 is a letter (this does not tell whether it is right)."""
    check_form(student.ANSWER_6)


def test_answer_7(student):
    """Answer 7 is a letter (this does not tell whether it is right)."""
    check_form(student.ANSWER_7)
