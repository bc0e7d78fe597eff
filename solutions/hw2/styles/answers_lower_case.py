"""Letters in lower case, with stray spaces."""

ANSWER_1 = "c"
ANSWER_2 = " a"
ANSWER_3 = "d "
ANSWER_4 = "b\n"
ANSWER_5 = "d"
ANSWER_6: str = "a"
ANSWER_7 = " b "
