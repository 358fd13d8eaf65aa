"""Most tests here share one set of warm workers, and run tiny studies."""

import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import NamedTemporaryFile

import forked
import pytest
from support import ROOT, load, write_study, write_table

from bakeoff.config import read_study, validate
from bakeoff.pipeline.events import Started
from bakeoff.pipeline.launch import launch
from bakeoff.pipeline.workers import SCHEDULING, Workers

FITS = {"train", "evaluate", "cross_validate"}


class Project:
    """A working folder with t.csv and study.yaml."""

    def __init__(self, folder, workers, snakefile=ROOT / "Snakefile"):
        self.folder, self.workers, self.snakefile = folder, workers, snakefile
        self.results = folder / "results"

    def write(self, algorithms, datasets=None, **settings):
        write_study(self.folder, algorithms, datasets, **settings)

    def study(self):
        return validate(read_study(self.folder / "study.yaml"))

    def run(self, failures=0, cores=2):
        """As `bakeoff run study.yaml`. Gives the names of the jobs that ran."""
        events = []
        with chdir(self.folder):
            said = launch(self.study(), "test", cores, None, events.append, self.workers)
        assert len(said) == failures, said
        return {event.job for event in events if isinstance(event, Started)}

    def snakemake(self, *arguments, status=0, configfiles=("study.yaml",), cores=2):
        """As the command. Gives all that it printed."""
        arguments = [*arguments, "--snakefile", self.snakefile, "--cores", cores]
        if configfiles:
            arguments += ["--configfile", *configfiles]
        with chdir(self.folder), NamedTemporaryFile() as log:
            words = list(map(str, arguments))
            with self.workers.submit(SCHEDULING, forked.snakemake, words, log.name) as call:
                code = call.result()
            printed = Path(log.name).read_text("utf-8")
        assert code == status and "Traceback" not in printed, printed
        return printed

    def planned(self, *arguments, **options):
        """(rule, algorithm, data set) of each job that would run."""
        _, *parts = re.split(r"rule (\w+):\n", self.snakemake(*arguments, "--dry-run", **options))
        wildcards = [dict(re.findall(r"(algorithm|dataset)=(\w+)", text)) for text in parts[1::2]]
        pairs = zip(parts[::2], wildcards, strict=True)
        return {(rule, found.get("algorithm"), found.get("dataset")) for rule, found in pairs}

    def refitted(self, *arguments):
        """(algorithm, data set) of each fit that would run."""
        jobs = self.planned(*arguments)
        return {(algorithm, dataset) for rule, algorithm, dataset in jobs if rule in FITS}

    def load(self, name):
        return load(self.results / name)

    def snapshot(self):
        """Every file and folder of the results, and when it last changed."""
        return {path: path.stat().st_mtime_ns for path in self.results.rglob("*")}

    def copy_to(self, folder):
        """Without Snakemake's own memory of it."""
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns(".snakemake"))
        return Project(folder, self.workers)


@pytest.fixture(scope="session")
def guests(tmp_path_factory):
    """A folder from which the shared workers import."""
    folder = tmp_path_factory.mktemp("guests")
    shutil.copy(Path(__file__).with_name("moody.py"), folder)
    plugin = folder / "snakemake_executor_plugin_listing"  # Snakemake finds it by this name
    plugin.mkdir()
    shutil.copy(Path(__file__).with_name("listing_executor.py"), plugin / "__init__.py")
    sys.path.append(str(folder))
    yield folder
    sys.path.remove(str(folder))


@pytest.fixture(scope="session")
def workers(guests):
    with Workers.start() as started:
        yield started


@pytest.fixture
def project(tmp_path, workers):
    """Nothing has run yet."""
    write_table(tmp_path / "t.csv", rows=60)
    return Project(tmp_path, workers)


@pytest.fixture(scope="session")
def original(tmp_path_factory, workers):
    project = Project(tmp_path_factory.mktemp("original"), workers)
    write_table(project.folder / "t.csv", rows=60)
    project.write({"bayes": {"model": "naive_bayes", "alpha": 1, "binarize": 2}, "id3": None})
    project.snakemake()
    return project


@pytest.fixture
def finished(original, tmp_path):
    """A copy of a finished study of `bayes` and `id3`."""
    return original.copy_to(tmp_path / "study")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, guests):
    """A copy of the source that a test may edit, and workers that run it."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.nb?"))
    shutil.copy(ROOT / "Snakefile", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [str(folder / "src"), *sys.path])
        started = Workers.start()
    with started:
        yield folder, started
