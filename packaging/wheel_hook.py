"""Fills the wheel with what `make install` installs. pip unpacks that into its own prefix."""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The licences of the libraries that are compiled in ask for these notices. Debian keeps them here.
NOTICES = {"inih": Path("/usr/share/doc/libinih-dev/copyright"),
           "xxhash": Path("/usr/share/doc/libxxhash-dev/copyright")}


def _run(folder: Path, *command: str | Path) -> None:
    if not shutil.which(command[0]):
        raise SystemExit(f"building shuntblas needs '{command[0]}', which is not installed")
    if subprocess.run(command, cwd=folder, check=False).returncode != 0:
        raise SystemExit(f"building shuntblas failed in '{command[0]}'; its messages are above")


def _install(source: Path, scratch: Path) -> Path:
    if not (source / "configure").exists():
        _run(source, "autoreconf", "--force", "--install")
    prefix = scratch / "prefix"
    _run(scratch, source / "configure", "--quiet", "--disable-dependency-tracking",
         f"--prefix={prefix}", f"--libdir={prefix}/lib")
    _run(scratch, "make", "--silent", f"-j{len(os.sched_getaffinity(0))}", "install-strip")
    return prefix


def _make_relocatable(prefix: Path) -> None:
    for libtool_archive in prefix.glob("lib/*.la"):
        libtool_archive.unlink()
    description = prefix / "lib/pkgconfig/shuntcblas.pc"
    description.write_text(description.read_text().replace(str(prefix), "${pcfiledir}/../.."))


def _files(prefix: Path) -> dict[str, str]:
    """A wheel has no links, so a library is stored under the two names that programs use."""
    return {str(path): str(path.relative_to(prefix)) for path in prefix.rglob("*")
            if path.is_file() and not re.search(r"\.so(\.\d+){3}$", path.name)}


class AutotoolsHook(BuildHookInterface):
    def initialize(self, _version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="shuntblas-wheel-")
        prefix = _install(Path(self.root), Path(self._scratch.name))
        _make_relocatable(prefix)
        for name, notice in NOTICES.items():
            if notice.exists():
                shutil.copy(notice, prefix / f"share/doc/shuntblas/copyright.{name}")
        build_data["shared_data"] = _files(prefix)
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")

    def finalize(self, *_: object) -> None:
        self._scratch.cleanup()
