"""What is dropped, pinned and masked before an object is stored."""

import hashlib
import json

import pytest

from chartgen.commands.snapshot.normalise import Masks, normalise
from chartgen.helm.program import Sourced
from chartgen.kube.secrets import SecretTexts
from tests.commands.snapshot.support import outcome, thing

MASK = "(masked)"


def normalised(manifest, masks=None, **options):
    secrets = SecretTexts(["Zq8-xx-1"])
    (text,) = normalise([Sourced("", manifest)], masks or Masks([]), secrets, **options)
    return json.loads(text)


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ([{"a": None, "b": False}, None], [{"b": False}, None]),
        (
            {"labels": {"chart": "a-v10.20.30-rc.1", "helm.sh/chart": "a-1.2.3", "b": "a-1.2.3"}},
            {"labels": {"chart": "a-0.0.0", "helm.sh/chart": "a-0.0.0", "b": "a-1.2.3"}},
        ),
        ({"labels": {"chart": 1, "helm.sh/chart": "a-1.2.3 b"}},) * 2,
        ("a Zq8-xx-1", f"a {MASK}"),
        (
            {"metadata": {"annotations": {"a": "a Zq8-xx-1"}}},
            {"metadata": {"annotations": {"a": MASK}}},
        ),
    ],
)
def test_nulls_versions_and_secrets_are_not_stored(given, stored):
    assert normalised(thing(spec=given)) == thing(spec=stored)


@pytest.mark.parametrize("key", ["data", "stringData"])
def test_a_secrets_values_are_masked_with_a_digest_unless_they_are_random(key):
    secret = thing("a", "Secret", **{key: {"a": "b", "c": f"d{MASK}"}})
    digest = f"(masked, digest {hashlib.sha256(b'b').hexdigest()[:8]})"
    assert normalised(secret)[key] == {"a": MASK, "c": MASK}
    assert normalised(secret, with_digests=True)[key] == {"a": digest, "c": MASK}
    assert normalised(secret | {key: "text"})[key] == MASK


DATA = {"a.b": 1, "c:d": 2, "env": [{"name": "x", "v": 3}]}
MASKED_ENTRY = {"env": [{"name": "x", "v": MASK}]}


@pytest.mark.parametrize(
    ("mask", "masked"),
    [
        (r"data.a\.b", {"a.b": MASK}),
        ("data.c:d", {"c:d": MASK}),
        ("ConfigMap:*:d", {"c:d": MASK}),
        ("*/app.1:data.env[0].v", MASKED_ENTRY),
        ("Config*/a*:data.env[x].v", MASKED_ENTRY),
        ("data.*", dict.fromkeys(DATA, MASK)),
        ("ConfigMap/app:data.*", {}),
        ("Job:data.*", {}),
        ("data.a", {}),
    ],
)
def test_a_mask_covers_the_fields_that_it_names_or_is_unused(mask, masked):
    masks = Masks([mask])
    assert normalised(thing("app.1", data=DATA), masks)["data"] == DATA | masked
    assert list(masks.unused) == ([] if masked else [mask])


def test_objects_and_keys_are_in_reading_order():
    keys = ["apiVersion", "kind", "metadata", "name", "key", "a", "b"]
    (manifest,) = outcome(thing(items=[dict.fromkeys(reversed(keys), 1)])).manifests()
    assert list(manifest["items"][0]) == keys
    spaced = [thing(a=a, metadata={"name": "a", "namespace": space}) for space, a in ("xz", "yy")]
    objects = [*spaced, thing("b", a=1), thing("b", a=2), thing("a", "Job", a=0)]
    assert outcome(*reversed(objects)).manifests() == objects
