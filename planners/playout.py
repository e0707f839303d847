"""Random play in Numba, with every move recorded on the trail."""

from cwm.contract.abi import ACTIONS, ANSWER_WORDS, CHANCE, COUNT, FAULT, MOVER, OK, OVER, UNSORTED
from cwm.contract.native import below, call, helper, mix, reals, words
from cwm.contract.trail import DEPTH, LIMIT, MOVES, ROLLOUTS, STEPS

#: A status: the game has passed the trail's limit without ending.
ENDLESS = FAULT + 1
#: The most moves of a leap, and where in an answer it finds a random number under 2**32 for each.
LEAP = 128
DICE = ANSWER_WORDS - LEAP
#: With more actions than this, it is quicker to find the one of some rank than to have them all sorted.
_FEW_ACTIONS = 24


@helper
def random_index(answer: int, dice: int) -> int:
    """The index of a uniformly random action of an answer, or of chance's action by its weights."""
    count: int = words(answer)[COUNT]
    if words(answer)[MOVER] != CHANCE:
        return below(dice, count)
    left = below(dice, 1 << 31) / (1 << 31)
    for index in range(count - 1):
        left -= reals(answer)[ACTIONS + count + index]
        if left < 0:
            return index
    return count - 1


@helper
def of_rank(codes: int, count: int, rank: int) -> int:
    """The code that sorting would put at an index. It overwrites the list, and takes no branch on a single code."""
    while True:
        pivot: int = words(codes)[rank]
        smaller = kept = 0
        for index in range(count):
            smaller += words(codes)[index] < pivot
        if smaller == rank:
            return pivot
        is_below = smaller > rank
        for index in range(count):
            words(codes)[kept] = code = words(codes)[index]
            kept += code < pivot if is_below else code > pivot
        rank, count = rank if is_below else rank - (count - kept), kept
        if rank < 0:
            return pivot


@helper
def record(trail: int, action: int) -> bool:
    """Add a step to the trail, unless the game is already too long."""
    depth = words(trail)[DEPTH]
    if depth >= words(trail)[LIMIT]:
        return False
    words(trail)[STEPS + depth] = action
    words(trail)[DEPTH] = depth + 1
    return True


@helper
def move(step: int, context: int, source: int, action: int, target: int, answer: int, trail: int) -> int:
    """Record a move and make it."""
    if not record(trail, action):
        return ENDLESS
    return call(step, context, source, action, target, answer, 0)


@helper
def play_out(
    step: int, context: int, source: int, scratch: int, answer: int, trail: int, dice: int, valued: int = 0
) -> int:
    """Play at random from the state that `answer` describes until it has payoffs. `source` is kept.

    That is at the end, or for `valued` rules as soon as a player is to move.
    """
    status, start, flags = OK, words(trail)[DEPTH], 0
    while status == OK and words(answer)[MOVER] != OVER and not (valued and words(answer)[MOVER] >= 0):
        dice = mix(dice)
        count, index = words(answer)[COUNT], random_index(answer, dice)
        action = of_rank(answer + 8 * ACTIONS, count, index) if flags else words(answer)[ACTIONS + index]
        flags = UNSORTED if count > _FEW_ACTIONS and not valued else 0
        status = (
            call(step, context, source, action, scratch, answer, flags) if record(trail, action) else ENDLESS
        )
        source = scratch
    words(trail)[ROLLOUTS] += 1
    words(trail)[MOVES] += 1 + words(trail)[DEPTH] - start
    return status


@helper
def roll_out(
    step: int,
    leap: int,
    context: int,
    source: int,
    scratch: int,
    answer: int,
    trail: int,
    dice: int,
    valued: int,
) -> int:
    """The same game as `play_out` plays, in fewer calls if there is a `leap`.

    That is called as a step is, and makes and records many random moves at once.
    """
    if not leap:
        return play_out(step, context, source, scratch, answer, trail, dice, valued)
    status, start = OK, words(trail)[DEPTH]
    while status == OK and words(answer)[MOVER] != OVER:
        for index in range(DICE, ANSWER_WORDS):
            dice = mix(dice)
            words(answer)[index] = below(dice, 1 << 32)
        status, source = call(leap, context, source, 0, scratch, answer, 0), scratch
    words(trail)[ROLLOUTS] += 1
    words(trail)[MOVES] += 1 + words(trail)[DEPTH] - start
    return status
