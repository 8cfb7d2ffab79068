"""The workbench: a Textual client of the helper, for the person who supervises."""
