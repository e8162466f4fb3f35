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
