"""What leaves a course: the student zip and the autograder zip."""
