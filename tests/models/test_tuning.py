from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from support import mixed

from bakeoff import C45
from bakeoff.data.frames import to_table
from bakeoff.data.labels import to_target
from bakeoff.models.base import Classifier
from bakeoff.models.settings import NUMBER, setting
from bakeoff.models.tuning import Tuning


def test_merits_are_those_of_scikit_learn_on_the_same_folds():
    X, y = mixed(rows=300)
    grid, target = {"min_rows": [1, 10, 80]}, to_target(y)
    choice = Tuning().choose(C45(**grid), to_table(X), target)
    theirs = GridSearchCV(C45(), grid, cv=Tuning().splits(target, 0)).fit(X, y)
    np.testing.assert_allclose(choice.merits, theirs.cv_results_["mean_test_score"])
    assert choice.settings == theirs.best_params_


@dataclass(eq=False, kw_only=True)
class Cut(Classifier):
    at: float = setting(0.0, NUMBER)
    fits: ClassVar[list] = []

    def _fit(self, table, target):
        self.fits.append(self.at)

    def _scores(self, table):
        above = table.cells[:, 0] > self.at
        return np.column_stack((~above, above))[:, self.seen_].astype(float)


@pytest.mark.parametrize(("rows", "fits_of_the_poor"), [(300, 3), (3000, 1)])
def test_later_folds_go_to_the_candidates_that_are_close(rows, fits_of_the_poor):
    x = np.random.default_rng(0).normal(size=(rows, 1))
    Cut.fits.clear()
    choice = Tuning().choose(Cut(at=[2, 0.1, 0]), to_table(x), to_target(x[:, 0] > 0))
    assert [Cut.fits.count(at) for at in (2, 0.1, 0)] == [fits_of_the_poor, 3, 3]
    assert choice.settings == {"at": 0} and choice.merits[0] < 0.6
    assert len(choice.held_out.rows) == rows
