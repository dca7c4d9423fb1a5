"""Runs snippets for `gradeline verify`. It starts often, so it imports next to nothing."""
