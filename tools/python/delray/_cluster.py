"""Tracing on Dask: sample ranges are tasks, and their frames are added up in a tree."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import dask
from distributed import as_completed, wait

from . import _native

_LONGEST_SHARE_SECONDS = 30
_TRIAL_SAMPLES = 2
# Sending and adding a share's frame costs about as much as a sample, whatever the resolution.
_WORTHWHILE_SAMPLES = 8
_STUDY_SHARE = 64

_Image: TypeAlias = tuple[bytes, str, int, Path]  # packed sampling, method, spp, file


@dataclass
class _Node:
    """A share, or the sum of two nodes, which it holds on to until it is done."""

    future: Any
    spp: int
    level: int = 0
    inputs: tuple["_Node", ...] = ()

    def finished_parts(self) -> Iterator["_Node"]:
        if self.future.status == "finished":
            yield self
        else:
            for node in self.inputs:
                yield from node.finished_parts()


def _send(client: Any, packed_scene: bytes) -> Any:
    """As a task's argument the scene stays with the scheduler, so it outlives every worker."""
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        return client.submit(_native.PackedScene, packed_scene, pure=False)


def _trace(
    scene: _native.PackedScene, sampling: bytes, share: tuple[int, int], threads: int
) -> _native.Frame:
    return scene.trace(sampling, *share, threads)


def _add(first: _native.Frame, second: _native.Frame, threads: int) -> _native.Frame:
    return _native.add_frames(first, second, threads)


def _share_size(traced: int, unassigned: int, seconds: float, slots: int) -> int:
    """Shares grow while the speed becomes known, and shrink so that all workers end together."""
    longest = traced * _LONGEST_SHARE_SECONDS / max(seconds, 1) / slots
    least = min(_WORTHWHILE_SAMPLES, (traced + unassigned) / (4 * slots))
    wanted = max(least, min(traced, unassigned / 2) / slots)
    return max(_TRIAL_SAMPLES, int(min(wanted, longest)))


class _Tree:
    def __init__(self, client: Any, threads: int, order: _native.Order) -> None:
        self.client, self.threads, self.order = client, threads, order
        self.ranges = order.ranges()
        self.start = time.monotonic()
        self.traced = self.delivered = 0
        self.running: list[_Node] = []
        self.ready: dict[int, _Node] = {}
        self.scene, self.sampling = _send(client, order.scene()), order.sampling()

    def shares_running(self) -> int:
        return sum(node.level == 0 for node in self.running)

    def submit_shares(self) -> None:
        slots = max(1, sum(self.client.nthreads().values()))
        # A second share for each slot keeps it busy while the client saves a checkpoint.
        while self.ranges and self.shares_running() < (2 if self.traced else 1) * slots:
            unassigned = sum(end - begin for begin, end in self.ranges)
            size = _share_size(self.traced, unassigned, time.monotonic() - self.start, slots)
            begin, end = self.ranges.pop(0)
            if begin + size < end:
                self.ranges.insert(0, (begin + size, end))
                end = begin + size
            future = self.client.submit(
                _trace, self.scene, self.sampling, (begin, end), self.threads, pure=False
            )
            self.running.append(_Node(future, end - begin))

    def add_finished(self) -> None:
        # Otherwise `wait` looks for a default client.
        with suppress(TimeoutError), self.client.as_current():
            wait([node.future for node in self.running], 0.2, "FIRST_COMPLETED")
        for node in [node for node in self.running if node.future.done()]:
            if node.future.status in ("error", "cancelled"):
                node.future.result()
            self.running.remove(node)
            self.traced += node.spp if node.level == 0 else 0
            node.inputs = ()
            if node.level in self.ready:
                self.submit_sum(self.ready.pop(node.level), node)
            else:
                self.ready[node.level] = node
        # At the end the levels are joined too, so that the client has only one frame to fetch.
        while not self.ranges and len(self.ready) > 1:
            self.submit_sum(self.ready.popitem()[1], self.ready.popitem()[1])

    def submit_sum(self, first: _Node, second: _Node) -> None:
        # Adding comes before tracing, since it frees memory.
        future = self.client.submit(
            _add, first.future, second.future, self.threads, pure=False, priority=1
        )
        level = max(first.level, second.level) + 1
        self.running.append(_Node(future, first.spp + second.spp, level, (first, second)))

    def deliver(self, nodes: list[_Node]) -> None:
        frames = self.client.gather([node.future for node in nodes])
        self.delivered += sum(node.spp for node in nodes)
        self.order.deliver(frames)

    def deliver_ready(self) -> None:
        nodes, self.ready = list(self.ready.values()), {}
        self.deliver(nodes)

    def close(self) -> None:
        """Deliver all that is finished. Dask drops the other tasks once nothing refers to them."""
        nodes = [*self.ready.values(), *self.running]
        self.ready, self.running, self.scene = {}, [], None
        self.deliver([part for node in nodes for part in node.finished_parts()])


def fill_order(client: Any, threads: int, order: _native.Order) -> None:
    tree = _Tree(client, threads, order)
    try:
        while order.proceed(tree.traced - tree.delivered):
            tree.submit_shares()
            if not tree.running:
                tree.deliver_ready()
                break
            tree.add_finished()
            if order.wants_delivery():
                tree.deliver_ready()
    finally:
        tree.close()


def _finish(total: _native.Frame, method: str, threads: int) -> _native.Frame:
    return _native.study_image(total, method, threads)


def _submit_images(
    submit: Callable[..., Any], scene: Any, images: list[_Image]
) -> dict[Any, tuple[int, Path]]:
    """Images of one sampling share their samples: each adds to the sum of the one before."""
    sums: dict[bytes, tuple[int, Any]] = {}
    wanted = {}
    for sampling, method, spp, file in sorted(images, key=lambda image: image[2]):
        done, total = sums.get(sampling, (0, None))
        parts = [total] if done else []
        for begin in range(done, spp, _STUDY_SHARE):
            parts.append(submit(_trace, scene, sampling, (begin, min(begin + _STUDY_SHARE, spp))))
        while len(parts) > 1:
            pairs = [submit(_add, *parts[i : i + 2]) for i in range(0, len(parts) - 1, 2)]
            parts = pairs + parts[2 * len(pairs) :]
        sums[sampling] = spp, parts[0]
        wanted[submit(_finish, parts[0], method)] = spp, file
    return wanted


def render_images(
    client: Any,
    threads: int,
    packed_scene: bytes,
    images: list[_Image],
    progress: Callable[[_native.Progress], None],
) -> None:
    """Render a study's images, and write each as it comes."""
    submit = partial(client.submit, threads=threads, pure=False)
    wanted = _submit_images(submit, _send(client, packed_scene), images)
    try:
        for future in as_completed(wanted, loop=client.loop):
            spp, file = wanted.pop(future)
            future.result().write(file, False, [])
            progress(_native.Progress(spp, 1 - len(wanted) / len(images), 0))
    finally:
        wanted.clear()
