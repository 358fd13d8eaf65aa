"""bakeoff beside its peers, printed as the tables of docs/performance.md.

BAKEOFF_DATA=folder python benchmarks/run.py [--only models,studies] [--tables car,adult]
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
    import studies
    import tables

    parts = {
        "models": models.run,
        "studies": studies.against_scikit_learn,
        "scaling": studies.scaling,
        "reading": studies.reading,
        "commands": studies.commands,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--tables", default=",".join(tables.NAMES))
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    for part in options.only.split(","):
        # Intel's library ignores the variables above, so models get one core.
        os.sched_setaffinity(0, cores[:1] if part == "models" else cores[:2])
        print(f"\n## {part}\n", flush=True)
        parts[part](options.tables.split(","))


if __name__ == "__main__":
    main()
