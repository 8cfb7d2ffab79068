"""Files in binary formats. Each reader imports its library only when it is needed."""
