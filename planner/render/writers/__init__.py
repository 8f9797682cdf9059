"""The ways to write a document."""
