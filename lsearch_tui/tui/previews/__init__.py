"""What the Preview pane says of each thing that can be selected."""
