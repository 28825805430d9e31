"""Small searches do without tcod, and must find the very route that it would."""

import numpy as np

from mmos_tui.world.map import paths


def test_both_searches_find_the_same_routes(monkeypatch):
    random = np.random.default_rng(1)
    mask = random.random((30, 40)) > 0.3
    spots = [(x + 0.25, y + 0.75) for y, x in np.argwhere(mask).tolist()]
    pairs = [(spots[a], spots[b]) for a, b in random.integers(len(spots), size=(150, 2))]

    def routes():
        surface = paths.Surface(mask)
        return [surface.route(*pair) for pair in pairs]

    without_tcod = routes()
    monkeypatch.setattr(paths, "_RING_TILES", 0)
    assert routes() == without_tcod
    assert sum(len(route or ()) > 2 for route in without_tcod) > 100
