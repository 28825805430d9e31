"""Names for adventurers that a world leaves unnamed."""

_GIVEN = (
    "Maren Tobin Isolde Corvin Wren Hale Sable Edric Nessa Bram Ysolt Garrick Lyra Osric Fenna "
    "Doran Ilse Caspar Runa Jory Thessa Alder Mirel Quill Odile Perrin Sunniva Leof Kestra Ulric "
    "Brynn Anselm Tamsin Rook Elowen Hob Vesna Idris Petra Cael Zara"
)
_FAMILY = (
    "Holt Marsh Vane Thorne Ashby Crane Frost Gale Harrow Ives Keel Lark Moss Nettle Oakes Pike "
    "Quarry Reed Stone Tarn Underhill Vale Wick Yarrow Briar Cove Dunn Ember Fell Grey Heath Irons "
    "Kiln Lowe Mere North Orme Penn Rudd Sloe Tolly Upton Voss Weir Yew Birch Colt Dray Elm Flint "
    "Garth Hazel Loam"
)
# The two lengths share no factor, so every pair comes up before any comes twice.
_GIVEN_NAMES, _FAMILY_NAMES = _GIVEN.split(), _FAMILY.split()


def name_for(actor_id: int) -> str:
    index = actor_id - 1
    return f"{_GIVEN_NAMES[index % len(_GIVEN_NAMES)]} {_FAMILY_NAMES[index % len(_FAMILY_NAMES)]}"
