"""Undo the old vendor's image rules, and report an image that is still built for that vendor.

An image rule in a profile maps a generic image to the vendor's build of it.
"""

import re

from chartgen.gpu.image_rules import (
    counterpart_advice,
    mapped,
    reversed_rules,
    rules_about,
    split_image,
)
from chartgen.gpu.lift.traits import KnownVendors, VendorTraits
from chartgen.gpu.run import Run, as_list
from chartgen.kube.kinds import Pool
from chartgen.settings.types import Target
from chartgen.tree.paths import Map, dig


def undo_image_rules(
    run: Run, pool_id: str, pool: Pool, known: KnownVendors, old: list[str], target: Target
) -> None:
    """Restore each image that a rule of the `old` vendors replaced, if the new vendor can use it.

    If there is no new vendor, the image is always restored.
    """
    new_vendors = as_list(target.get("vendor", []))
    old_rules = []
    for vendor in old:
        old_rules += _rules(run, vendor)
    rules = reversed_rules(old_rules)
    for name, container in pool.containers().items():
        if new_vendors and name not in target.get("containers", ()):
            continue
        image = container.get("image") or ""
        if base := mapped(image, rules):
            traits = known.of(new_vendors)
            is_for_new_vendor = traits.images.search(base.lower()) or traits.is_named_in(base)
            if not new_vendors or is_for_new_vendor or _has_rule(run, new_vendors, base):
                container["image"] = base
            if new_vendors and is_for_new_vendor:
                run.report(
                    "image-mapped", workload=pool_id, vendor=new_vendors[0], image=image, new=base
                )


def undo_in_copy(run: Run, copy: Pool, original: Pool) -> None:
    """Undo the image rules in a per-vendor copy of a DaemonSet, using the original's images."""
    for name, container in copy.containers().items():
        original_image = dig(original.containers(), name, "image") or ""
        mapped_images = (mapped(original_image, _rules(run, vendor)) for vendor in run.profiles)
        if any(image and image == container.get("image") for image in mapped_images):
            container["image"] = original_image


def report_images(
    run: Run, pool_id: str, pool: Pool, known: KnownVendors, old: list[str], target: Target
) -> None:
    """Report the images that seem to be built for the `old` vendors, or that may be."""
    new_vendors = as_list(target.get("vendor", []))
    details = {"workload": pool_id, "vendor": " and ".join(old)}
    for name, container in pool.containers().items():
        image = container.get("image") or ""
        has_device = name in target.get("containers", ())
        is_replaced = has_device and (
            _gets_an_image(run, target) or _has_rule(run, new_vendors, image)
        )
        if is_replaced or known.of(new_vendors).is_named_in(image):
            continue
        is_old_build = known.of(old).images.search(image.lower())
        runs_only_on_old = is_old_build and not known.of(new_vendors).runs(image)
        if known.of(old).is_named_in(image) or (has_device and runs_only_on_old):
            advice = " ".join(image_advice(run, known, image, vendor) for vendor in new_vendors)
            run.report(
                "wrong-image",
                workload=pool_id,
                reason=f"seems to be built for {details['vendor']}",
                container=name,
                image=image,
                advice=f"{advice} " if new_vendors else "",
            )
        elif image and has_device and not known.of(new_vendors).images.search(image.lower()):
            run.report("same-image", **details, image=image, new=" and ".join(new_vendors))


def image_advice(run: Run, known: KnownVendors, image: str, vendor: str) -> str:
    """Write a sentence that suggests the vendor's nearest counterpart of an image."""
    rules = _rules(run, vendor)
    if counterpart := mapped(image, rules):
        return f"Its counterpart is {counterpart}."
    if rule := next(rules_about(image, rules), None):
        return counterpart_advice(rule)
    # A mirror or a rebuild has another registry, so compare only the last segment of the name.
    short_name = split_image(image)[0].rpartition("/")[2]
    for rule in rules:
        if rule["name"].rpartition("/")[2] in short_name:
            return counterpart_advice(rule)
    if nearest := _nearest_image(known.by_vendor[vendor], image):
        return f"The nearest is {nearest}."
    return f"No counterpart for {vendor} is known."


def _nearest_image(traits: VendorTraits, image: str) -> str:
    for pattern, nearest in traits.counterparts.items():
        if re.search(pattern, image.lower()):
            return str(nearest)
    return ""


def _rules(run: Run, vendor: str) -> list[Map]:
    return run.profiles.get(vendor, {}).get("imageRules", [])


def _has_rule(run: Run, vendors: list[str], image: str) -> bool:
    return all(mapped(image, _rules(run, vendor)) for vendor in vendors)


def _gets_an_image(run: Run, target: Target) -> bool:
    """Say whether the target or one of its profiles sets an image or a tag suffix."""
    profiles = [run.profile(vendor) for vendor in target["vendor"]]
    return any(layer.get("image") or layer.get("imageTagSuffix") for layer in (target, *profiles))
