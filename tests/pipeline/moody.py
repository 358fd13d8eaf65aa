"""A guest that misbehaves as told, until its `folder` has a file `mended`."""

import os
import signal
import time
from pathlib import Path

import numpy as np


class Moody:
    def __init__(self, fault=None, folder="."):
        self.fault, self.folder = fault, folder

    def get_params(self):
        return {"fault": self.fault, "folder": self.folder}

    def fit(self, X, y):
        if Path(self.folder, "mended").exists():
            return self
        if self.fault == "raises":
            raise ValueError("no <b>luck</b>")
        if self.fault == "memory":
            raise MemoryError
        if self.fault == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fault == "exits":
            os._exit(0)
        if self.fault == "hangs":
            Path(self.folder, f"{os.getpid()}.pid").touch()
            time.sleep(120)
        return self

    def predict(self, X):
        return np.zeros(len(X), int)
