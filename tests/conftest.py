"""The tests run on every core already, so the libraries' own threads would only wait on each other."""

import os
import zlib

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # as the command does before it imports OpenCV
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


@pytest.fixture
def nothing_missed(monkeypatch):
    """Only the doubts that a test states count, by round weights in place of the fitted ones."""
    from referee.game import evidence  # after the settings above, which numpy reads as it is imported

    stated = {
        "lost_hit": {"bias": -20.0, "crossed": 18.0},
        "lost_shape": {"bias": -20.0},
        "lost_shot": {"bias": -20.0},
        "foldshot": {"bias": -20.0, "one_pen": 20.0},
    }
    monkeypatch.setattr("referee.game.judgement.READ_WHOLE", 1.0)
    monkeypatch.setattr("referee.game.beliefs.UNFINISHED", 1.0)
    fitted = evidence.weights() | stated
    monkeypatch.setattr(evidence, "weights", lambda: fitted)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test of the page often waits."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session", autouse=True)
def each_picture_mapped_once():
    """The networks are most of a reading's time, and a file's tests mostly show them the same few pictures."""
    from referee.vision import networks

    run, kept, most = networks.run, {"sheet": {}, "figure": {}}, {"sheet": 6, "figure": 200}

    def run_once(name, outputs, **inputs):
        if name not in kept or (name == "sheet" and inputs["picture"].size < 1_000_000):
            return run(name, outputs, **inputs)
        mapped, key = kept[name], zlib.crc32(inputs["picture"].tobytes())
        mapped[key] = maps = mapped.pop(key, None) or run(name, outputs, **inputs)
        for stale in list(mapped)[: -most[name]]:
            mapped.pop(stale, None)
        return [each.copy() for each in maps]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(networks, "run", run_once)
        yield
