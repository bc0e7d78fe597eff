from gradino.checks import points


def letter(answer):
    """A student may write "B", " b", "B)" or "(b)"."""
    found = answer.strip().strip("().").strip().upper() if isinstance(answer, str) else None
    assert found in ("A", "B", "C", "D"), "The answer must be one letter, A to D, in quotes."
    return found


@points(1)
def test_classification(student):
    """Question 1: classification or regression?"""
    assert letter(student.ANSWER_1) == "C", (
        "What counts is whether the distance between two targets means something."
    )


@points(1)
def test_generative(student):
    """Question 2: generative and discriminative models."""
    assert letter(student.ANSWER_2) == "A", (
        "Only one of the two models says how the inputs themselves are distributed."
    )


@points(1)
def test_latent(student):
    """Question 3: latent variables."""
    assert letter(student.ANSWER_3) == "D", (
        "A latent variable influences the data but is never recorded in them."
    )


@points(1)
def test_expected_risk(student):
    """Question 4: estimating the expected risk."""
    assert letter(student.ANSWER_4) == "B", (
        "The data must come from the same distribution and play no part in choosing the model."
    )


@points(1)
def test_noise_model(student):
    """Question 5: from a noise model to a loss."""
    assert letter(student.ANSWER_5) == "D", (
        "Take minus the logarithm of the density, and drop what does not depend on the model."
    )


@points(1)
def test_minima(student):
    """Question 6: two minima of least squares."""
    assert letter(student.ANSWER_6) == "A", (
        "Least squares is always convex, but it is strictly convex only at full column rank."
    )


@points(1)
def test_cost(student):
    """Question 7: the cost of the closed form."""
    assert letter(student.ANSWER_7) == "B", (
        "Building XᵀX takes about n·d² operations, and solving for the weights does not involve n."
    )
