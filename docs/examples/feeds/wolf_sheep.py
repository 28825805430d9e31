"""Mesa's wolf and sheep model, unchanged, with the whole population sent on every tick.

pip install mesa networkx
mmos feed -- python wolf_sheep.py [SEED]
"""

import json
import sys

from mesa.examples.advanced.wolf_sheep import model as example
from mesa.examples.advanced.wolf_sheep.agents import GrassPatch, Sheep, Wolf


def make_model(seed):
    """Return the model and what runs it. Mesa's releases differ in how it is made."""
    settings = {"initial_sheep": 60, "initial_wolves": 10}
    if hasattr(example, "ABMSimulator"):  # before Mesa 3.5, which needs Python 3.12
        simulator = example.ABMSimulator()
        return example.WolfSheep(seed=seed, simulator=simulator, **settings), simulator
    if hasattr(example, "WolfSheepScenario"):  # from Mesa 3.5.1
        model = example.WolfSheep(example.WolfSheepScenario(rng=seed, **settings))
    else:
        model = example.WolfSheep(rng=seed, **settings)
    return model, model


def send(**line):
    print(json.dumps(line))


def report_meals(species, meal):
    """The model keeps no record of what an animal did, so watch it being fed."""
    feed = species.feed

    def watched(animal):
        energy, neighbours = animal.energy, list(animal.cell.agents)
        feed(animal)
        states[animal] = meal if animal.energy > energy else "search"
        for prey in neighbours:
            if prey not in animal.cell.agents:
                send(type="event", kind="death", id=prey.unique_id, killer=animal.unique_id)

    species.feed = watched


def actor(animal):
    kind, (x, y) = type(animal).__name__.lower(), animal.cell.coordinate
    return {
        "id": animal.unique_id,
        "name": f"{kind} {animal.unique_id}",
        "kind": kind,
        "x": x,
        "y": y,
        "energy": float(animal.energy),
        "state": states.pop(animal, None),
    }


def report(model):
    rows = [[" "] * model.width for _ in range(model.height)]
    for patch in model.agents_by_type[GrassPatch]:
        if patch.fully_grown:
            x, y = patch.cell.coordinate
            rows[y][x] = "."
    send(type="map", rows=["".join(row) for row in rows], legend={".": "grass"})
    animals = [*model.agents_by_type[Wolf], *model.agents_by_type[Sheep]]
    send(type="tick", actors=[actor(animal) for animal in animals])
    states.clear()
    send(type="wait")


def obey(model, command):
    """Carry out `:set energy 5` or `:kill`. Returns the reason if it cannot."""
    animals = [*model.agents_by_type[Wolf], *model.agents_by_type[Sheep]]
    animal = next((each for each in animals if each.unique_id == command.get("id")), None)
    if animal is None:
        return "select an animal"
    if command["command"] == "kill":
        animal.remove()
        send(id=animal.unique_id, gone=True)
    elif command["field"] == "energy" and type(command["value"]) in (int, float):
        animal.energy = command["value"]
        send(id=animal.unique_id, energy=float(animal.energy))
    else:
        return "only energy can be set, to a number"
    return None


states = {}

if __name__ == "__main__":
    report_meals(Wolf, "eat")
    report_meals(Sheep, "graze")
    model, runner = make_model(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    kinds = {"wolf": {"glyph": "W", "color": "red"}, "sheep": {"glyph": "s", "color": "white"}}
    commands = {"set": "Set an animal's energy", "kill": "Remove the selected animal"}
    send(type="hello", name="Wolf and sheep", kinds=kinds, repeatable=True, commands=commands)
    report(model)
    tick = 0
    for line in sys.stdin:
        if line.startswith("{"):
            send(type="wait", error=obey(model, json.loads(line)))
            continue
        tick += 1
        send(tick=tick)
        runner.run_for(1)
        report(model)
