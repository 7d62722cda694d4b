"""Check that a container's image is built for its device."""

import re
from collections.abc import Iterator

from chartgen.gpu.checks.subject import Finding, Subject, make_finding
from chartgen.gpu.image_rules import is_already_mapped, mapped, rules_about, split_image
from chartgen.gpu.lift.images import image_advice

_CPU_IMAGE = re.compile(r"(?<![a-z0-9])cpu(?![a-z0-9])")
_PLACEHOLDER = re.compile(r"[$<{]")


def check_images(subject: Subject) -> Iterator[Finding]:
    if len(subject.gpu.vendors) != 1:
        return
    vendor = subject.gpu.vendors[0]
    for name, container in subject.device_users().items():
        image = container.get("image") or ""
        if reason := _why_unsuited(subject, vendor, image):
            advice = image_advice(subject.run, subject.known, image, vendor)
            details = {"container": name, "image": image, "reason": reason, "advice": f"{advice} "}
            yield make_finding("wrong-image", container, "image", **details)


def _why_unsuited(subject: Subject, vendor: str, image: str) -> str:
    """Say why an image does not suit the vendor's device, or return "" if no reason is known."""
    traits = subject.traits
    name, tag, digest = split_image(image.lower())
    tagged_name = f"{name}:{tag}"
    if not traits.vendor_facts("words") or _PLACEHOLDER.search(image):
        return ""
    if traits.is_named_in(tagged_name):
        return ""
    for other, other_traits in subject.known.by_vendor.items():
        if other_traits.is_named_in(tagged_name):
            return f"seems to be built for {other}"
    has_only_digest = digest and f":{tag}" not in image
    if traits.runs(image) or has_only_digest:
        return ""
    rules = list(rules_about(image, subject.run.profiles.get(vendor, {}).get("imageRules", [])))
    has_counterpart = rules and (mapped(image, rules) or not is_already_mapped(image, rules))
    lacks_support = any(
        re.search(pattern, tagged_name) for pattern in traits.vendor_facts("plainImages")
    )
    is_cpu_image = _CPU_IMAGE.search(f"{name.rpartition('/')[2]}:{tag}")
    if has_counterpart or lacks_support or is_cpu_image:
        return f"is not built for {vendor}"
    return ""
