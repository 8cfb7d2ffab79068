"""Receipts: the journal retold as the story of a job."""
