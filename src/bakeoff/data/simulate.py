"""Drawing a table from Gaussian classes."""

import numpy as np

from bakeoff.data.limits import check_shape
from bakeoff.data.spec import Gaussian
from bakeoff.data.table import Column, Table, Target


def simulate(classes: dict[str, Gaussian], seed: int) -> tuple[Table, Target]:
    """Columns x1, x2, ..., in shuffled rows."""
    names = sorted(classes)
    gaussians = [classes[name] for name in names]
    sizes = [gaussian.rows for gaussian in gaussians]
    width = len(gaussians[0].mean)
    check_shape(sum(sizes), width)
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(len(names), dtype=np.int32), sizes))
    means = np.array([gaussian.mean for gaussian in gaussians])
    deviations = np.sqrt([[gaussian.variance] for gaussian in gaussians])
    cells = means[labels] + deviations[labels] * rng.standard_normal((len(labels), width))
    columns = tuple(Column(f"x{index + 1}", "numeric") for index in range(width))
    return Table(columns, cells), Target(labels, np.array(names))
