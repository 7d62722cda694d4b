"""YAML in and out, by Helm's scalar rules, on ruamel.yaml's C parser and emitter."""

from chartgen.yamlio.documents import Document, load_documents, load_map
from chartgen.yamlio.writer import dump, dump_all

__all__ = ["Document", "dump", "dump_all", "load_documents", "load_map"]
