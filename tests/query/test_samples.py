from mmos_tui.query.samples import Samples, column_ticks
from tests.support.debugger import Debugger


def test_samples_equal_the_frames_and_each_is_read_once():
    user, samples, read = Debugger.on(), Samples(), []
    user("goto 70")
    timeline = user.head.timeline

    def health(frame):
        read.append(frame.tick)
        return frame.actor(1).hp.at(frame.tick)

    for now in (650, 651, 653, 648):
        ticks = column_ticks(now, 20, 40)
        stored = [None if t < 0 else timeline.frame(t).actor(1).hp.at(t) for t in ticks]
        assert samples.read(timeline, 1, ticks, health) == stored
    assert len(read) == len(set(read))


def test_a_change_on_the_newest_tick_is_seen():
    user, samples = Debugger.on(), Samples()

    def gold():
        return samples.read(user.head.timeline, 1, [10], lambda frame: frame.actor(1).gold)

    user("goto 1")
    assert gold() == [10]
    user("set gold 77")
    user("goto 2")
    assert gold() == [77]
