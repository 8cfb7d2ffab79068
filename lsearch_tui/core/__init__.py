"""The state that outlives a command, and the gate that every action passes."""
