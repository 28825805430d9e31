"""The baseline: Mesa agents that only walk, and scan for neighbours every 15 s.

Mesa has two continuous spaces, which differ much in speed, so there is a walker for each.
"""

import math

import mesa
import numpy as np
from mesa.experimental import continuous_space

from mmos_tui.model.ticks import TICK_SECONDS, to_ticks

STRIDE = 1.4 * TICK_SECONDS  # an adventurer's
SCAN_RADIUS = 10
SCAN_TICKS = to_ticks(15)


class Walker(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        model.space.place_agent(self, model.random_spot())
        self.target = model.random_spot()
        self.neighbours = []

    def step(self):
        model, (x, y) = self.model, self.pos
        dx, dy = self.target[0] - x, self.target[1] - y
        gap = math.hypot(dx, dy)
        if gap <= STRIDE:
            self.target = model.random_spot()
        else:
            model.space.move_agent(self, (x + dx / gap * STRIDE, y + dy / gap * STRIDE))
        if (model.steps + self.unique_id) % SCAN_TICKS == 0:
            self.neighbours = model.space.get_neighbors(self.pos, SCAN_RADIUS, include_center=False)


class ArrayWalker(continuous_space.ContinuousSpaceAgent):
    def __init__(self, model):
        super().__init__(model.space, model)
        self.position = model.random_spot()
        self.target = np.array(model.random_spot())
        self.neighbours = []

    def step(self):
        model, here = self.model, self.position
        way = self.target - here
        gap = math.hypot(*way)
        if gap <= STRIDE:
            self.target = np.array(model.random_spot())
        else:
            self.position = here + way * (STRIDE / gap)
        if (model.steps + self.unique_id) % SCAN_TICKS == 0:
            self.neighbours, _ = self.get_neighbors_in_radius(SCAN_RADIUS)


class Walkers(mesa.Model):
    def __init__(self, kind, count, width, height):
        super().__init__(seed=1)
        self.width, self.height = width, height
        if kind is Walker:
            self.space = mesa.space.ContinuousSpace(width, height, torus=False)
        else:
            bounds = [[0, width], [0, height]]
            self.space = continuous_space.ContinuousSpace(
                bounds, random=self.random, n_agents=count
            )
        kind.create_agents(self, count)

    def random_spot(self):
        return self.random.random() * self.width, self.random.random() * self.height

    def step(self):
        self.agents.do("step")
