"""bakeoff beside its peers, printed as the tables of docs/benchmarks.md.

BAKEOFF_DATA=folder python benchmarks/run.py [--only quality,models] [--tables car,adult]
"""

import argparse
import os

# Before NumPy loads: one thread for each process, and the BLAS kernels of this processor.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[name] = "1"


def main():
    import models
    import peers
    import quality
    import studies
    import tables

    parts = {
        "quality": quality.run,
        "models": models.run,
        "studies": studies.against_scikit_learn,
        "commands": studies.commands,
        "scaling": studies.scaling,
        "reading": studies.reading,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--tables", type=lambda text: text.split(","), default=tables.NAMES)
    parser.add_argument("--algorithms", type=lambda text: text.split(","), default=peers.OURS)
    parser.add_argument("--patience", type=float, default=60, help="seconds for a model's peer")
    parser.add_argument("--keep", help="a folder that keeps the rivals' results for quality")
    parser.add_argument("--against", help="another checkout, set up by its ./run, for commands")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    for part in options.only.split(","):
        # Intel's library ignores the variables above, so models get one core.
        os.sched_setaffinity(0, cores[:1] if part == "models" else cores[:2])
        print(f"\n## {part}\n", flush=True)
        parts[part](options)


if __name__ == "__main__":
    main()
