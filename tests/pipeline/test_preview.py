"""--preview against listeners that stand in for tev."""

import io
import socket
import struct

import numpy as np
import pytest
from program import BOX, SMALL, channels, run, spp, start

pytestmark = pytest.mark.usefixtures("scratch")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        yield server


def start_render(listener, *words):
    return start("render", *words, "-o", "a.exr", "--preview-port", listener.getsockname()[1])


class Packet(io.BytesIO):
    def numbers(self, form):
        return struct.unpack(f"<{form}", self.read(struct.calcsize(f"<{form}")))

    def text(self):
        return b"".join(iter(lambda: self.read(1), b"\0")).decode()


def view(stream):
    """The channels that tev would show, and how often R was sent."""
    images, updates = {}, 0
    while size := stream.read(4):
        packet = Packet(stream.read(struct.unpack("<I", size)[0] - 4))
        (kind, _), name = packet.numbers("b?"), packet.text()
        if kind == 4:
            width, height, count = packet.numbers("3i")
            images[name] = {packet.text(): np.zeros((height, width)) for _ in range(count)}
            assert packet.read() == b""
            continue
        assert kind == 6
        names = [packet.text() for _ in range(packet.numbers("i")[0])]
        x, y, width, height = packet.numbers("4i")
        offsets, strides = packet.numbers(f"{len(names)}q"), packet.numbers(f"{len(names)}q")
        values = np.frombuffer(packet.read(), "<f4")
        for channel, offset, stride in zip(names, offsets, strides, strict=True):
            part = values[offset::stride].reshape(height, width)
            images[name][channel][y : y + height, x : x + width] = part
            updates += channel == "R"
    (image,) = images.values()
    return image, updates


def test_the_viewer_gets_passes_and_ends_with_the_frame(listener):
    process = start_render(listener, *SMALL, "--spp", 200)
    with listener.accept()[0] as connection:
        shown, updates = view(connection.makefile("rb"))
    process.communicate()
    assert process.returncode == 0
    frame = channels("a.exr")
    assert updates >= 2
    assert shown.keys() == frame.keys()
    assert all(np.array_equal(shown[name], frame[name]) for name in frame)


def test_a_missing_viewer_is_mentioned_once():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        result = run("render", *SMALL, "--spp", 200, "-o", "a.exr", "--preview-port", port)
    assert result.stderr.count("tev is not listening") == 1
    assert spp("a.exr") == 200


@pytest.mark.parametrize("viewer", ["closed", "stalled"])
def test_a_failing_viewer_does_no_harm(listener, viewer):
    # More than the sockets' buffers hold.
    words = [BOX, "--resolution", "400x300", "--integrator", "path", "--spp", 2]
    process = start_render(listener, *words)
    with listener.accept()[0] as connection:
        if viewer == "closed":
            listener.close()
            connection.close()
        message = process.communicate()[1]
    assert process.returncode == 0
    assert ("stopped reading" in message) == (viewer == "stalled")
    assert spp("a.exr") == 2
