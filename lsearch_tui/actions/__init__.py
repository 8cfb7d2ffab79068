"""The catalogue: a module for each family of actions."""

# Each module's group, in the order in which help and the docs list them.
FAMILIES = {
    "Connect": ("connection", "login", "doctor", "cleanup", "profiles"),
    "Search": ("search",),
    "Read": ("read", "page_data", "map", "request", "baselines"),
    "Act": (
        *("navigate", "look", "snapshot", "pointing", "forms", "editing", "transfers"),
        *("dialogs", "wait", "evaluate", "viewport", "batch"),
    ),
    "Tabs": ("tabs", "cookies", "sessions"),
    "Capture": ("capture", "logs", "record"),
    "Supervise": ("policy", "tasks", "approvals", "pause", "tell", "records", "receipt", "secrets"),
    "Set up": ("config", "update_check"),
}
