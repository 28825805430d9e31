"""The file that `mmos world new` writes."""

TEMPLATE = """\
# A world for mmos. See it with `mmos world check FILE`, and run it with `mmos watch FILE`.
# A key that is left out has its default. `mmos world rules FILE` lists the settings.
description = "Two small islands to build on"
seed = 1                        # the dice; --seed replaces it
factions = ["Tide", "Ember"]

# The land is either drawn under [map] or generated. To generate it, delete [map] and every
# [[entry]] below, and write:
#
#   [generate]
#   seed = 7
#   islands = 3

[map]
# ~ water   ^ mountain   . grass   , sand   T forest   n hill   : road
# A position is [x, y], counted from [0, 0] at the top left.
text = '''
~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
~~~~~~~~~,,,,,,,~~~~~,,,,,,~~~~~~~~~~~~~~~~~~~~~~~~~~~~,,,,,,,,~~~~~~~~~
~~~~~,,,,,TTTTT,,,,,,,....,,,,,~~~~~~~~~~~~~~~~~~~~,,,,,.nnnn.,,,,~~~~~~
~~~,,,.TTTTTTTTT..nnn.........,,,~~~~~~~~~~~~~~~,,,,....nn^^nn.TT,,,~~~~
~~,,..TTTTTT.....nn^nn..........,,,~~~~~~~~~~~,,,......nn^^^nnTTTTT,,~~~
~~,.....TT......nn^^^n............,,~~~~~~~~~,,.........nnnn...TTTT.,,~~
~~,,.............nnnn........:::::::~~~~~~~~~::::::..................,~~
~~~,,.............................,,~~~~~~~~~,,.............TT......,,~~
~~~~,,,....TTT.................,,,,~~~~~~~~~~~,,,,........TTTTT..,,,,~~~
~~~~~~,,,.TTTTTT..,,,,,....,,,,,~~~~~~~~~~~~~~~~~,,,,,..TTTT,,,,,,~~~~~~
~~~~~~~~,,,,,,,,,,,~~~,,,,,,~~~~~~~~~~~~~~~~~~~~~~~~~,,,,,,,,~~~~~~~~~~~
~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
'''

[rules]
min_session = 420               # seconds online before an adventurer may log out
# logout_chance = 0.15

# A mob type of your own. With a built-in name, such as [mobs.wolf], give only what differs.
[mobs.hexer]
glyph = "h"
style = "caster"                # melee, archer or caster; the last two kite
health = 45                     # at level 1
damage = 4
speed = 2.6                     # tiles a second
aggro = 5                       # starts a fight within this many tiles; 0 is calm
reach = 7
comfort = 3                     # backs away inside this distance
kite_budget = 2.5               # seconds of backing away
kite_recovery = 5               # seconds that it then holds its ground

[[islands]]
name = "Home Isle"
at = [29, 6]                    # any tile of it

[[islands]]
name = "Far Rock"
at = [50, 6]

[[settlements]]
name = "Harbourside"
at = [29, 6]                    # its inn
auction = true
trainers = ["mining", "foraging", "smithing", "tailoring"]

[[settlements]]
name = "Outpost"
at = [50, 6]

[[docks]]
name = "Harbourside dock"
at = [35, 6]                    # on land, beside the water

[[docks]]
name = "Outpost dock"
at = [45, 6]

[[zones]]
name = "The Badlands"
corners = [[55, 0], [72, 0], [72, 12], [55, 12]]
levels = [2, 5]                 # spawners here keep within these
pvp = true

[[nodes]]
profession = "mining"
at = [22, 4]

[[nodes]]
profession = "foraging"
at = [24, 8]

[[spawners]]
mob = "boar"
at = [6, 5]
count = 3

[[spawners]]
mob = "hexer"
at = [17, 7]
radius = 2                      # how far from there they spawn and stroll

[[spawners]]
mob = "wolf"
at = [65, 6]
count = 3
levels = [2, 4]

[[adventurers]]
at = [27, 6]
count = 6
radius = 3
"""
