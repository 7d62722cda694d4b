import pytest

from tests.commands.new.shop import SHOP
from tests.commands.new.test_new_from import new_from


@pytest.fixture(scope="session")
def shop_chart(tmp_path_factory):
    """The chart from the shop's manifests, and what `new` printed. Copy the chart to change it."""
    root = tmp_path_factory.mktemp("from") / "shop"
    return root, new_from(root, SHOP)
