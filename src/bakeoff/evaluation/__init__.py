"""Scores, statistics and explanations, from models fitted on folds."""
