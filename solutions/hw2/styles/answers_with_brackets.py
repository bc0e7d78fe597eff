"""Letters as a list of options prints them."""

ANSWER_1 = "C)"
ANSWER_2 = "(A)"
ANSWER_3 = "D."
ANSWER_4 = "(b)"
ANSWER_5 = "d)"
ANSWER_6 = "( A )"
ANSWER_7 = "b."
