"""The person's say: policy, pause, approvals, the journal and secrets."""
