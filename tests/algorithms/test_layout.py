import numpy as np
import pytest
from scipy.spatial.distance import pdist

from graphrec.algorithms.groups.layout import ASPECT, circle_layout


@pytest.mark.parametrize("count", [1, 2, 3, 40, 239])
@pytest.mark.parametrize("kinds", [1, 3])
def test_circles_stay_apart_and_inside_and_alike_ones_lie_together(count, kinds):
    sizes, kind = 11 + 1500 // np.arange(1, count + 1) ** 2, np.arange(count) % kinds
    alike = kind[:, None] == kind
    places, radii = circle_layout(sizes, np.where(alike, 1.0, -0.5))
    pairs = np.triu_indices(count, 1)
    assert (pdist(places) >= (radii[:, None] + radii)[pairs] - 1e-9).all()
    assert (places >= radii[:, None]).all()
    assert (places + radii[:, None] <= [1, 1 / ASPECT]).all()
    assert radii**2 / sizes == pytest.approx(radii[0] ** 2 / sizes[0])
    assert np.pi * (radii**2).sum() * ASPECT > 0.15
    if count >= 40 and kinds > 1:
        assert pdist(places)[alike[pairs]].mean() < 0.8 * pdist(places)[~alike[pairs]].mean()


def test_each_family_has_a_rectangle_of_its_own():
    sizes, families = np.arange(60, 0, -2), np.arange(30) % 4
    places, radii = circle_layout(sizes, np.eye(30), families=families)
    low, high = places - radii[:, None], places + radii[:, None]
    boxes = [
        (low[families == family].min(axis=0), high[families == family].max(axis=0)) for family in range(4)
    ]
    for place, (start, end) in enumerate(boxes):
        assert all(((end < later[0]) | (later[1] < start)).any() for later in boxes[place + 1 :])
    assert np.allclose(radii**2 / sizes, radii[0] ** 2 / sizes[0])
    assert low.min() >= 0 and high.max() <= 1
