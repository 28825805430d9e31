import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmos_tui.sim.mobs.kite_budget import KiteBudget
from mmos_tui.world.spec import MobSpec


def state(budget):
    return budget.remaining, budget.recovery_timer, budget.exhausted


@pytest.mark.parametrize(
    ("before", "kiting", "seconds", "after"),
    [
        ((2.5, 0, False), True, 1, (1.5, 0, False)),
        ((1, 0, False), True, 1, (0, 5, True)),
        ((1, 0, False), True, 99, (0, 5, True)),  # nothing carries into the hold
        ((1, 0, False), False, 1, (1.5, 0, False)),
        ((2.4, 0, False), False, 1, (2.5, 0, False)),
        ((0, 5, True), True, 2, (0, 3, True)),
        ((0, 5, True), False, 2, (0, 3, True)),
        ((0, 1, True), True, 1, (2.5, 0, False)),
        ((0, 1, True), True, 99, (2.5, 0, False)),  # nor out of it
        ((1, 0, False), True, -1, (1, 0, False)),
        ((1, 0, False), False, -1, (1, 0, False)),
        ((0, 1, True), False, -1, (0, 1, True)),
    ],
)
def test_one_tick(before, kiting, seconds, after):
    budget = KiteBudget(*before, primed=True)
    budget.tick(kiting, seconds, 2.5, 5)
    assert state(budget) == after


def test_the_published_constants():
    assert (MobSpec().kite_budget, MobSpec().kite_recovery, KiteBudget.REFUND_RATE) == (2.5, 5, 0.5)


def test_a_new_or_cleared_budget_is_zero_until_its_first_tick():
    used = KiteBudget()
    used.tick(True, 9, 2.5, 5)
    used.clear()
    for budget in (KiteBudget(), used):
        assert state(budget) == (0, 0, False)
        budget.tick(True, 1, 2.5, 5)
        assert state(budget) == (1.5, 0, False)


@pytest.mark.parametrize(("seconds", "remaining"), [(2.5, 2.5), (-1, 0)])
def test_reset_fills_it_and_ends_a_hold(seconds, remaining):
    budget = KiteBudget(0, 3, True)
    budget.reset(seconds)
    assert state(budget) == (remaining, 0, False)


@pytest.mark.parametrize("seconds", [0, -1])
def test_a_budget_that_is_off_is_never_exhausted(seconds):
    budget = KiteBudget(0, 3, True, primed=True)
    for _ in range(100):
        budget.tick(True, 0.1, seconds, 5)
        assert not budget.exhausted


@given(st.integers(1, 300), st.integers(1, 300))
def test_rounding_never_costs_a_tick(budget_ticks, hold_ticks):
    budget, exhausted = KiteBudget(), []
    for _ in range(2 * (budget_ticks + hold_ticks)):
        exhausted.append(budget.exhausted)
        budget.tick(True, 0.1, budget_ticks / 10, hold_ticks / 10)
    assert exhausted == 2 * ([False] * budget_ticks + [True] * hold_ticks)


@given(st.lists(st.tuples(st.booleans(), st.floats(-1, 9))), st.floats(0.01, 9), st.floats(0, 9))
def test_it_stays_within_its_settings(updates, full, hold):
    budget = KiteBudget()
    for kiting, seconds in updates:
        budget.tick(kiting, seconds, full, hold)
        assert 0 <= budget.remaining <= full + 1e-9
        assert 0 <= budget.recovery_timer <= hold + 1e-9
        assert budget.exhausted == (budget.remaining == 0)


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 40))))
def test_kiting_never_exceeds_the_budget_and_its_refunds_without_a_hold(spells):
    budget, owed = KiteBudget(), 0.0
    for kiting, ticks in spells:
        for _ in range(ticks):
            owed = 0 if budget.exhausted else max(0, owed + (1 if kiting else -0.5))
            budget.tick(kiting, 0.1, 2.5, 5)
            assert budget.exhausted or owed < 25
