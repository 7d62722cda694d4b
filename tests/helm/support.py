"""Charts as files and as archives."""

import io
import tarfile

from chartgen.files.yaml import dump


def chart_yaml(name="app", *dependencies):
    chart = {"apiVersion": "v2", "name": name, "version": "1.0.0"}
    return dump({**chart, "dependencies": list(dependencies)})


def needs(name, repository="", version="1.0.0"):
    return {"name": name, "repository": repository, "version": version}


def archive(files, *entries):
    """Pack the files below one folder, and then the bare entries, as a .tgz."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz", format=tarfile.GNU_FORMAT) as packed:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(f"top/{name}")
            entry.size = len(data)
            packed.addfile(entry, io.BytesIO(data))
        for name, kind in entries:
            entry = tarfile.TarInfo(name)
            entry.type = kind
            packed.addfile(entry)
    return stream.getvalue()


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return sorted(path.relative_to(folder).as_posix() for path in paths)
