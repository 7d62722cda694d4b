import json

from chartgen.kube.kubectl import api_versions, kubectl_get


def test_kubectl_is_asked_with_a_time_limit(tmp_path, monkeypatch):
    node = {"apiVersion": "v1", "kind": "Node", "words": "$*"}
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": [node]})
    script = tmp_path / "kubectl"
    answer = listing.replace('"', r"\"")
    script.write_text(f'#!/bin/sh\nif [ "$1" = get ]; then echo "{answer}"; else echo "$*"; fi\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    words = "get nodes,pods --output=json --request-timeout=60s"
    assert kubectl_get("nodes", "pods") == [{**node, "words": words}]
    assert api_versions() == ["api-versions", "--request-timeout=60s"]
