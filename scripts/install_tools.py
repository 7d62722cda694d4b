"""Install the pinned programs that the tests use as oracles, from conda-forge, into .tools/."""

import asyncio
import platform
import shutil
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

TOOLS = Path(__file__).resolve().parent.parent / ".tools"

# One prefix each, because every Helm is called `helm`.
PREFIXES = {
    "helm-oldest": ["kubernetes-helm==3.9.0"],
    "helm3": ["kubernetes-helm==3.19.0"],
    "helm4": ["kubernetes-helm==4.2.0"],
    "clients": ["kubernetes-client==1.34.3", "kustomize==5.8.1"],
    "registry": ["crane==0.21.6"],
    "servers": ["kubernetes-server==1.34.3", "etcd==3.4.16"],
}


async def install_prefix(name: str, specs: list[str]) -> None:
    prefix = TOOLS / name
    stamp = prefix / "installed.txt"
    wanted = "\n".join(specs)
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"installing {', '.join(specs)}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)
    stamp.write_text(wanted)


async def main() -> None:
    for name, specs in PREFIXES.items():
        if name == "servers" and platform.system() != "Linux":
            print("conda-forge builds the Kubernetes servers for Linux only", file=sys.stderr)
            continue
        await install_prefix(name, specs)


if __name__ == "__main__":
    asyncio.run(main())
