from mmos_tui.export.cast import CastEncoder
from mmos_tui.export.encoder import FrameDropper
from tests.export.grids import Cast, grid_of


def a_busy_minute(path, bytes_a_minute):
    with path.open("wb") as file:
        encoder = FrameDropper(CastEncoder(file), file, bytes_a_minute)
        for frame in range(600):
            if frame == 333:
                encoder.mark("here")
            encoder.show(grid_of(f"{frame:03} " + str(frame % 10) * 100), 100)
        encoder.finish()
    return Cast(path)


def test_frames_are_dropped_to_stay_within_the_bytes(tmp_path):
    cast = a_busy_minute(tmp_path / "a.cast", 20_000)
    assert 15_000 < (tmp_path / "a.cast").stat().st_size < 20_000
    assert (cast.seconds, cast.marks) == (60, [(33.3, "here")])
    assert (cast.text(33.3)[:3], cast.text()[:3]) == ("333", "599")


def test_no_frame_is_dropped_without_need(tmp_path):
    cast = a_busy_minute(tmp_path / "a.cast", 200_000)
    assert [time for time, code, _ in cast.events if code == "o"] == [n / 10 for n in range(601)]
