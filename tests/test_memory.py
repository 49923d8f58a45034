import random
import weakref

import numpy as np

from metaphylo.memory import Common, Memory


def kept(memory):
    for key in range(10):
        memory.put(key, (np.zeros(300_000, np.uint8),))
    return [key for key in range(10) if memory.get(key)]


def test_memory_is_bounded():
    memory = Memory(1_000_000)
    assert kept(memory) == [7, 8, 9]
    assert len(memory.remember("large", lambda: np.zeros(10**6))) == 10**6
    assert memory.get("large") is None


def test_a_share_of_the_size_and_the_overhead_count():
    memory = Memory(1_000_000)
    memory.resize(0.5)
    memory.clear()
    assert kept(memory) == [9]
    assert kept(Memory(1_000_000, overhead=100_000)) == [8, 9]


class Large(Common):
    def __init__(self):
        self.content = np.zeros(400_000, np.uint8)


def test_a_common_part_is_measured_once():
    memory, common = Memory(1_000_000), Large()
    memory.put("first", [common])
    common.content = np.zeros(2_000_000, np.uint8)
    memory.put("second", [common])
    assert memory.get("second")


def test_a_common_part_counts_once():
    memory, common = Memory(1_000_000), Large()
    for key in range(10):
        memory.put(key, [common])
    assert all(memory.get(key) for key in range(10))


def test_common_parts_are_bounded_too():
    memory, held, chance = Memory(1_000_000), weakref.WeakSet(), random.Random(0)
    for key in range(200):
        known = memory.get(chance.randint(key - 4, key))
        memory.put(key, known if known and chance.random() < 0.7 else [Large()])
        held.add(memory.get(key)[0])
        del known
        assert len(held) <= 2
