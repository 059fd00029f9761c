"""Runs released agent clients against a scripted model, with no network and none of the user's configuration."""
