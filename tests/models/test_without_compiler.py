"""With NUMBA_DISABLE_JIT=1, every model is plain Python that a debugger can step through."""

import json
import sys

import numpy as np
from support import ROOT, mixed, run

from bakeoff.models.registry import MODELS, build

QUICK = {
    "mlp": {"epochs": 3, "units": 4},
    "forest": {"trees": 4},
    "boosting": {"rounds": 4},
}


def probabilities():
    X, y = mixed(rows=45)
    names = [name for name, entry in MODELS.items() if not entry.combines_others]
    models = {name: build(name, QUICK.get(name, {})) for name in names}
    return {name: model.fit(X, y).predict_proba(X).tolist() for name, model in models.items()}


def stepped_probabilities():
    """Also the files in which a tracer saw the lines of a kernel run."""
    files = set()

    def tracer(frame, event, _):
        files.add(frame.f_code.co_filename)

    sys.settrace(tracer)
    return {"probabilities": probabilities(), "files": sorted(files)}


def test_every_model_gives_the_same_answers_uncompiled():
    program = (
        "import json, test_without_compiler as t; print(json.dumps(t.stepped_probabilities()))"
    )
    options = {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(ROOT / "tests")}
    done = run(sys.executable, "-c", program, cwd=ROOT / "tests/models", **options)
    stepped = json.loads(done.stdout)
    assert any(file.endswith("vectors.py") for file in stepped["files"])  # it holds only kernels
    assert "Warning" not in done.stderr
    for name, expected in probabilities().items():
        np.testing.assert_allclose(
            stepped["probabilities"][name], expected, atol=0.01, err_msg=name
        )
