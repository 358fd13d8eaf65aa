"""Timing Weka's J48. WEKA_JAR names the jar, if it is not where Debian puts it."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def write_arff(X, y, n_classes, path):
    frame, header = X.copy(), ["@relation table"]
    for name, series in X.items():
        kind = "numeric"
        if series.dtype == "category":
            frame[name], kind = series.cat.codes, str(set(range(len(series.cat.categories))))
        header.append(f"@attribute {name} {kind}")
    path.write_text("\n".join([*header, f"@attribute y {set(range(n_classes))}", "@data\n"]))
    frame.assign(y=y).to_csv(path, mode="a", header=False, index=False)


def time_j48(X, y, test_X, test_y):
    """Seconds and accuracy. Reading the files is not timed."""
    with TemporaryDirectory() as folder:
        files = Path(folder, "train.arff"), Path(folder, "test.arff")
        write_arff(X, y, y.max() + 1, files[0])
        write_arff(test_X, test_y, y.max() + 1, files[1])
        source = Path(__file__).with_name("TimeJ48.java")
        command = ["java", "-Xmx12g", "-XX:+UseSerialGC", "-cp", JAR, source, *files]
        return tuple(map(float, subprocess.check_output(command).split()))
