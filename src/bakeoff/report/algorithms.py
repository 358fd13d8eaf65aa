"""What the report says of each model. n is rows, d columns, c classes."""

from typing import NamedTuple


class About(NamedTuple):
    title: str
    how: str
    fit: str  # time
    predict: str  # time per row
    space: str


ABOUT = {
    "majority": About(
        "Baseline",
        "It ignores the columns and always answers with the commonest class. A model that cannot "
        "beat it has learned nothing.",
        *("n", "1", "c"),
    ),
    "naive_bayes": About(
        "Naive Bayes",
        "It learns how each column is distributed within each class, and multiplies the evidence "
        "as if the columns were independent. That needs little "
        "data, but misses how columns interact.",
        *("n·d", "d·c", "d·c"),
    ),
    "id3": About(
        "ID3",
        "It splits the rows by the column that tells most about the class, one branch per value, "
        "until each leaf is pure. Numbers are cut into bins, and "
        "nothing is pruned, so it also learns noise.",
        *("n·d·depth", "depth", "nodes"),
    ),
    "c45": About(
        "C4.5",
        "It refines ID3: gain ratio stops columns with many values from winning, numbers get "
        "thresholds, and a row with a missing cell goes down all branches. Subtrees that are not "
        "expected to pay on new rows are pruned.",
        *("n·d·depth", "depth", "nodes"),
    ),
    "cart": About(
        "CART",
        "It splits the rows in two, again and again, where that lowers the Gini impurity most. It "
        "then prunes back, with a price per leaf that cross-validation chooses.",
        *("n·d·depth", "depth", "nodes"),
    ),
    "mlp": About(
        "Neural network",
        "Hidden units compute weighted sums of the columns "
        "and bend them, and an output layer turns "
        "the results into class probabilities. Back-propagation moves every weight a little "
        "against the error, batch after batch.",
        *("epochs·n·weights", "weights", "weights"),
    ),
    "svm": About(
        "Support vector machine",
        "For each pair of classes it finds the boundary with the widest margin, paying C for rows "
        "that violate it. A linear kernel gives a flat boundary; an RBF kernel bends it around the "
        "support vectors, the rows nearest to the other class.",
        *("n·d to n²·d", "d·vectors (linear: d·c²)", "d·vectors (linear: d·c²)"),
    ),
    "perceptron": About(
        "Perceptron",
        "It passes over the rows, and after each mistake moves a flat boundary towards that row. "
        "Averaging all the boundaries on the way keeps it steady when none separates the classes.",
        *("epochs·n·d·c", "d·c", "d·c"),
    ),
    "knn": About(
        "k nearest neighbours",
        "It stores the training rows, and lets the k that lie "
        "closest to a new row vote. It follows "
        "any shape, but every column counts in the distance, useful or not.",
        *("n·d", "n·d at most", "n·d"),
    ),
}


def about(model: str) -> About:
    how = "A guest. It gets the same folds, with standardised numbers and one-hot categories."
    return ABOUT.get(model) or About(model, how, *["n/a"] * 3)
