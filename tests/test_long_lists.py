from metaphylo import jobs, memory
from metaphylo.errors import some
from metaphylo.long_lists import LongLists, kept_in

NAMES = tuple(f"bin.{number}" for number in range(9))


def test_a_message_stays_as_it_is_and_only_its_user_has_the_rest():
    mine, theirs, others = LongLists(), LongLists(), (*NAMES[:8], "secret")
    with kept_in(mine):
        message = f"No row for {some(NAMES, 2)}. Nor for {some(NAMES[1:], 1)}."
    with kept_in(theirs):
        some(others, 2)
    assert message == "No row for bin.0, bin.1 and 7 more. Nor for bin.1 and 7 more."
    assert mine.within(message) == [NAMES, NAMES[1:]]
    assert theirs.within(message) == [others]
    assert LongLists().within(message) == []


def test_lists_come_back_from_tiles_and_with_remembered_results():
    def compute():
        return next(jobs.run(lambda names, _: some(names), NAMES, [0], "Work"))

    remembered = memory.Memory(1 << 20)
    for make in compute, None:
        with kept_in(lists := LongLists()):
            assert lists.within(remembered.remember("key", make)) == [NAMES]


def test_two_lists_that_look_alike_are_not_confused():
    with kept_in(lists := LongLists()):
        message = some(NAMES)
        some((*NAMES[:8], "other"))
        assert lists.within(message) == []
        lists.start_anew()
        assert lists.within(some(NAMES)) == [NAMES]
