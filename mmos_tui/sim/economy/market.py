"""An index of the auction house's listings."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Sequence

from mmos_tui.model.entities import Listing


class Market:
    """The open listings by item and by seller, so that an errand need not scan them all."""

    def __init__(self) -> None:
        self._by_item: dict[str, list[Listing]] = defaultdict(list)
        self.open_by_seller: Counter[int] = Counter()

    def add(self, listing: Listing) -> None:
        insort(self._by_item[listing.item], listing, key=lambda offer: (offer.price, offer.id))
        self.open_by_seller[listing.seller] += 1

    def remove(self, listing: Listing) -> None:
        self._by_item[listing.item].remove(listing)
        self.open_by_seller[listing.seller] -= 1

    def offers(self, item: str) -> Sequence[Listing]:
        """Cheapest first."""
        return self._by_item.get(item, ())
