"""The settings and figures that Putri, Leu and Seda print."""

from math import nan

METHODS = ("kmeans", "birch", "mini-batch-kmeans", "mean-shift", "affinity-propagation", "ward", "spectral")
TAKE_A_COUNT = ("kmeans", "birch", "mini-batch-kmeans", "ward", "spectral")
EQUAL_COUNT = {"genres": 12, "tags": 7}
COUNTS = {
    "genres": {"kmeans": 12, "birch": 12, "mini-batch-kmeans": 12, "ward": 12},
    "tags": {"kmeans": 7, "birch": 12, "mini-batch-kmeans": 7, "ward": 7},
}
"""The paper gives no count for the other methods."""

DUNN_COUNT = 3
BIRCH_SIMILARITY = {"genres": {3: 0.99, 6: 0.97, 12: 0.96}, "tags": {4: 0.97, 6: 0.93, 12: 0.94}}

# In the order of METHODS.
_FIGURES = {
    ("silhouette", "genres"): (0.29, 0.23),
    ("silhouette", "tags"): (0.25, 0.25),
    ("calinskiHarabasz", "genres"): (59.41, 39.03, 48.18, 20.14, 53.49, 49.34, 16.39),
    ("calinskiHarabasz", "tags"): (7.47, 5.73),
    ("daviesBouldin", "genres"): (1.13, 1.24),
    ("daviesBouldin", "tags"): (0.86, 1.16),
    ("dunn", "genres"): (0.41, 0.49, 0.38, 0.39, 1.06, 0.43, 2.09),
    ("dunn", "tags"): (0.41, 0.63, 0.37, 0.63, 0.47, 0.45, 4.60),
    ("worst mse", "genres"): (0.95, 0.25, 0.69, 1, 0.17, 0.06, 0.62),
    ("worst mse", "tags"): (0.28, 0.17, 0.19, 1, 0.89, 0.23, 0.17),
    ("support", "genres"): (0.13, 0.16, 0.13, 0.12, 0.105, 0.22, 0.12),
    ("support", "tags"): (0.25, 0.5, 0.14, 0.09, 0.2, 0.16, 0.33),
    ("confidence", "genres"): (0.61, 1, 1, 0.81, 0.66, 0.22, 0.75),
    ("confidence", "tags"): (1, 0.5, 1, 1, 1, 0.16, 1),
    ("lift", "genres"): (3.3, 4, 3.75, 3.06, 4.22, 1, 3.12),
    ("lift", "tags"): (4, 1, 7, 5.5, 5, 1, 3),
    ("milliseconds", "genres"): (31.16, 24.49, 23.82, 13.75, 20.04, 32, 15.55),
    ("milliseconds", "tags"): (14.43, 15.34, 15.79, 10.15, 8.53, 10.37, 6.22),
    ("highest degree", "genres"): (nan, nan, nan, 5831.49),
    ("highest degree", "tags"): (nan, nan, nan, 148.11),
    ("highest closeness", "genres"): (nan, nan, nan, 1.44),
    ("highest closeness", "tags"): (nan, nan, nan, 0.67),
    ("highest betweenness", "genres"): (nan, nan, nan, 1.39),
    ("highest betweenness", "tags"): (nan, nan, nan, 3.12),
}


def figure(measure: str, on: str, method: str, count: int | str) -> float:
    """NaN where the paper has none."""
    if measure == "similarity" and method == "birch":
        return BIRCH_SIMILARITY[on].get(int(count), nan)
    return dict(zip(METHODS, _FIGURES.get((measure, on), ()), strict=False)).get(method, nan)
