"""A running streetcut, and calls to its API."""

import json
import os
import re
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any


class Server:
    """Serves from the home folder that the environment names, until it is stopped."""

    def __init__(self, streetcut: Path) -> None:
        command = [str(streetcut), "serve", "--addr", "127.0.0.1:0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdout
        self.address: str = re.findall(r"http://[^/\s]+", self.process.stdout.readline())[0]

    def stop(self) -> float:
        """Return the peak memory in megabytes."""
        self.process.terminate()
        return os.wait4(self.process.pid, 0)[2].ru_maxrss / 1024

    def fetch(self, path: str, body: object = None) -> bytes:
        """GET a path of the API, or POST a body to it as JSON."""
        with urllib.request.urlopen(f"{self.address}/api/v1/{path}", json.dumps(body).encode() if body else None) as answer:
            return bytes(answer.read())

    def call(self, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(path, body))

    def upload(self, path: str, **files: Path) -> Any:
        """POST files as a form. curl streams them, so this process stays small."""
        fields = [f"-F{name}=@{file}" for name, file in files.items()]
        return json.loads(subprocess.check_output(["curl", "-fsS", *fields, f"{self.address}/api/v1/{path}"]))

    def finish(self, kind: str, task: Any) -> str:
        """Wait for a task, and return its id."""
        while task["state"] != "done":
            if task["state"] == "failed":
                raise RuntimeError(task["error"])
            time.sleep(0.05)
            task = self.call(f"{kind}/{task['id']}")
        return str(task["id"])
