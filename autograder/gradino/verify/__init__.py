"""Proof that an assignment's suites accept right code, and catch and name wrong code."""
