"""Builds programs against an installed profrt, runs them and reads their traces."""
