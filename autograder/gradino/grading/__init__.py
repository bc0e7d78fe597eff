"""Grading a whole download: on every core or on Dask, and continuing where it stopped."""
