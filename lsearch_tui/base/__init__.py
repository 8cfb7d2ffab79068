"""Small parts that every layer uses: errors, deadlines, text, URLs and files."""
