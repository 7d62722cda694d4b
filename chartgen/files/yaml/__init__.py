"""Read and write YAML by Helm's scalar rules, with ruamel.yaml's C parser and emitter."""

from chartgen.files.yaml.documents import Document, DocumentEdit, load_documents, load_map
from chartgen.files.yaml.writer import dump, dump_all

__all__ = ["Document", "DocumentEdit", "dump", "dump_all", "load_documents", "load_map"]
