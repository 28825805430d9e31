"""An adventurer's comings and goings: logging in and out, resting, and waking from death."""

from mmos_tui.model.entities import Adventurer, Goal
from mmos_tui.model.events import Login, Logout, Rested, Revive
from mmos_tui.model.motion import Point, distance
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim import dice
from mmos_tui.sim.economy.belongings import declare_belongings
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import set_health, set_rest_need


def log_in(state: State, me: Adventurer) -> None:
    rules, is_new = state.rules, me.state == "joining"
    share = dice.between(
        state.roll(me, "session"), 1 - rules.session_spread, 1 + rules.session_spread
    )
    me.logout_after = state.tick + to_ticks(rules.min_session * share)
    me.state = "online"
    set_rest_need(state, me)
    state.stand(me, state.position(me))
    state.emit(Login(me.id, me.name, me.level, me.max_hp, me.damage, me.speed))
    if is_new:
        declare_belongings(state, me, +1, "start")


def log_out(state: State, me: Adventurer) -> None:
    away = dice.between(state.roll(me, "offline"), state.rules.offline_min, state.rules.offline_max)
    me.state, me.until = "offline", state.tick + to_ticks(away)
    set_rest_need(state, me)
    state.stand(me, state.position(me))
    state.emit(Logout(me.id, me.name, me.level))


def rest(state: State, me: Adventurer, goal: Goal) -> None:
    rules = state.rules
    rolled = state.roll(me, "rested")
    me.rested_kills = dice.whole_between(rolled, rules.rested_kills_min, rules.rested_kills_max)
    set_rest_need(state, me, 0.0)
    set_health(state, me, me.max_hp)
    state.emit(Rested(me.id, me.rested_kills))


def revive(state: State, me: Adventurer) -> None:
    place, at = _waking_place(state, me)
    me.state = "online"
    set_health(state, me, me.max_hp)
    state.stand(me, at)
    state.emit(Revive(me.id, place))


def _waking_place(state: State, me: Adventurer) -> tuple[str, Point]:
    here, land = state.position(me), state.land
    inns = land.find("inn", land.ground.region(here)) or land.find("inn")
    if not inns:
        return "where it first logged in", me.home
    inn = min(inns, key=lambda inn: distance(here, inn.at))
    return inn.name, inn.at
