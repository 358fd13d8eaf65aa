"""What the pipeline's tests run in warm workers. It imports little, so that they start at once."""

import os
import sys

from bakeoff.pipeline.workers import Workers, write_output_to


def snakemake(caller, arguments, log):
    """The `snakemake` command, with the tests' workers in place of new ones."""
    from snakemake.cli import main

    write_output_to(log)
    Workers.start = lambda: caller.workers
    try:
        main(arguments)
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
        return int(bool(end.code))


def launch(caller, study):
    """A run that tells its process id, and then all that happens."""
    from bakeoff.pipeline.launch import launch

    caller.tell(os.getpid())
    return launch(study, "test", 2, on_event=caller.tell, workers=caller.workers)
