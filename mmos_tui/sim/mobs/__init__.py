"""How mobs stroll, notice, fight and kite."""
