"""From stored results and the TA's decisions to grades, feedback and a report."""
