"""Puts the Go binary in the wheel, and tags the wheel with its platform. GOOS and GOARCH choose another."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so on Linux it needs no particular C library.
PLATFORMS = {
    "linux amd64": "manylinux_2_17_x86_64.musllinux_1_2_x86_64",
    "linux arm64": "manylinux_2_17_aarch64.musllinux_1_2_aarch64",
    "darwin amd64": "macosx_13_0_x86_64",
    "darwin arm64": "macosx_13_0_arm64",
    "windows amd64": "win_amd64",
    "windows arm64": "win_arm64",
}


class Binary(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise RuntimeError("building streetcut from its source needs Go (https://go.dev/dl); a released wheel does not")
        self.folder = tempfile.TemporaryDirectory()
        command = ["go", "build", "-tags=nodynamic", "-ldflags=-s -w", "-o", self.folder.name, "."]
        subprocess.run(command, cwd=self.root, env={"CGO_ENABLED": "0"} | dict(os.environ), check=True)
        platform = " ".join(subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=self.root, text=True).split())
        build_data.update(pure_python=False, tag=f"py3-none-{PLATFORMS[platform]}")
        for binary in Path(self.folder.name).iterdir():
            build_data["force_include"][str(binary)] = f"streetcut/bin/{binary.name}"
        if licences := os.environ.get("STREETCUT_LICENSES"):
            build_data["force_include"][licences] = "streetcut/licenses"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
