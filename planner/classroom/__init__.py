"""Reviewing, generating and marking exercises."""
