"""The names of the pictures that a report can have. Planning a run needs no Matplotlib."""

FIGURES = (  # <name>/figures/<figure>.svg
    "scores",
    "importance",
    "roc",
    "learning_curves",
    "loss_curves",
    "speed",
    "regions",
    "decision_rules",
    "confusion",
    "confusions",
)
FIGURE_INDEX = "index.json"  # beside them: those that have something to show
TREE_FILES = ("tree-top.svg", "tree.svg", "rules.txt")  # beside tree.json
