"""The catalogue: a module for each family of actions."""

# The order in which help and the docs list them. Any other module here is found too, and follows.
FAMILIES = (
    *("connection", "login", "doctor", "cleanup", "profiles", "search"),
    *("read", "page_data", "map", "request"),
    *("navigate", "snapshot", "pointing", "forms", "transfers", "dialogs", "wait", "evaluate"),
    *("batch", "tabs", "cookies", "sessions", "capture", "logs", "record"),
    *("policy", "approvals", "pause", "records", "secrets", "config", "update_check"),
)
