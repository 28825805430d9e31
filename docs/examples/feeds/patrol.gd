# Two guards that walk their beats, in Godot.
#
#     mmos feed -- godot --headless --script patrol.gd
#
# With Debian's Godot 3, the command is `godot3-server --script patrol.gd`.
# For your own game, copy `send` and `to_json_text`, and call `send` from `_physics_process`.
extends SceneTree

const TICK_SECONDS = 0.1
const SPEED = 30.0


func send(line):
	print(to_json_text(line))


# Godot's own JSON writes a vector as text, and has a different name in Godot 3 and 4.
func to_json_text(value):
	if value is Vector2:
		return to_json_text([value.x, value.y])
	if value is Vector3:
		return to_json_text([value.x, value.y, value.z])
	if value == null:
		return "null"
	if value is bool:
		return "true" if value else "false"
	if value is float and (is_nan(value) or is_inf(value)):
		return "NaN"
	if value is int or value is float:
		return str(value)
	if not (value is Array or value is Dictionary):
		return '"' + str(value).json_escape() + '"'
	var text = ""
	for item in value:
		text += "" if text == "" else ","
		if value is Dictionary:
			text += to_json_text(str(item)) + ":" + to_json_text(value[item])
		else:
			text += to_json_text(item)
	return "{" + text + "}" if value is Dictionary else "[" + text + "]"


func _init():
	var guards = {
		"north": {"at": Vector2(0, 0), "beat": [Vector2(200, 0), Vector2(0, 0)], "rest": 0},
		"south": {"at": Vector2(0, 90), "beat": [Vector2(120, 150), Vector2(0, 90)], "rest": 0},
	}
	send({"type": "hello", "name": "Patrol", "tick_seconds": TICK_SECONDS})
	for tick in range(600):
		for id in guards:
			var guard = guards[id]
			var post = guard.beat[0]
			if guard.rest > 0:
				guard.rest -= 1
			elif guard.at == post:
				guard.beat.append(guard.beat.pop_front())
				guard.rest = 15
			else:
				guard.at = guard.at.move_toward(post, SPEED * TICK_SECONDS)
			var heading = (guard.beat[0] - guard.at).angle() * 180 / PI
			send({
				"tick": tick,
				"id": id,
				"x": guard.at.x,
				"y": guard.at.y,
				"state": "look" if guard.rest > 0 else "walk",
				"path": [guard.beat[0]],
				"shapes": {"sight": {"kind": "cone", "radius": 40, "heading": heading, "angle": 70}},
			})
	quit()
