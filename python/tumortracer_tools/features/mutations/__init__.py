"""The steps from records of calls to feature rows; features/calls.py runs them in order."""
