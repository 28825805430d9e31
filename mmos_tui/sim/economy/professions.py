"""Learning, gathering and crafting. An action returns why it failed, or None."""

from msgspec.structs import replace

from mmos_tui.model.entities import Adventurer, Goal, Node, Skill
from mmos_tui.model.events import Profession
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.economy.belongings import change_gold, receive, use_up
from mmos_tui.sim.state import State


def learnable(state: State, me: Adventurer) -> list[str]:
    """What it would learn next: first something to gather, and then a craft before all else."""
    known = [skill.profession for skill in me.skills]
    if len(known) >= state.rules.max_professions:
        return []
    professions = state.world.spec.professions
    gathers = any(professions[name].gathers for name in known)
    unknown = sorted(name for name in professions if name not in known)
    # Turned by the id, so that neighbours take up different trades.
    turn = me.id // (1 + len(known)) % max(1, len(unknown))
    unknown = unknown[turn:] + unknown[:turn]
    return sorted(unknown, key=lambda name: bool(professions[name].gathers) == gathers)


def craftable(state: State, me: Adventurer) -> str | None:
    """The dearest item that its skills and its bag allow."""
    recipes, _ = state.lookups.recipes(me.skills)
    for key, item in recipes:
        if all(me.bag.count(material) >= count for material, count in item.recipe.items()):
            return key
    return None


def learn(state: State, me: Adventurer, goal: Goal) -> str | None:
    if me.gold < state.rules.learn_cost:
        return f"has {me.gold} gold, and the trainer asks {state.rules.learn_cost}"
    change_gold(state, me, -state.rules.learn_cost, "trainer")
    me.skills = (*me.skills, Skill(goal.subject))
    state.emit(Profession(me.id, goal.subject, 1))
    return None


def gather(state: State, me: Adventurer, goal: Goal) -> str | None:
    node = state.entities[goal.target or 0]
    assert isinstance(node, Node)
    site = state.world.spec.nodes[node.site]
    count = min(site.yields, state.rules.bag_size - len(me.bag))
    item = state.world.spec.professions[site.profession].gathers
    if count <= 0 or item is None:
        return "the bag is full"
    receive(state, me, item, count, "gather")
    node.refills_at = state.tick + max(1, to_ticks(site.refill))
    state.announce(node)
    state.scheduler.wake_at(node, node.refills_at)
    _practise(state, me, site.profession)
    return None


def craft(state: State, me: Adventurer, goal: Goal) -> str | None:
    key = craftable(state, me)
    if key is None:
        return "the materials are gone"
    item = state.world.spec.items[key]
    for material, count in sorted(item.recipe.items()):
        use_up(state, me, material, count, "craft")
    receive(state, me, key, 1, "craft")
    _practise(state, me, item.profession)
    return None


def _practise(state: State, me: Adventurer, profession: str | None) -> None:
    def improved(skill: Skill) -> Skill:
        if skill.profession != profession or skill.level >= state.rules.max_profession_level:
            return skill
        if skill.practice + 1 < state.rules.practice_per_level:
            return replace(skill, practice=skill.practice + 1)
        state.emit(Profession(me.id, skill.profession, skill.level + 1))
        return Skill(skill.profession, skill.level + 1)

    me.skills = tuple(map(improved, me.skills))
