"""Random play in Numba, with every move recorded on the trail."""

from cwm.contract.abi import ACTIONS, CHANCE, COUNT, FAULT, MOVER, OK, OVER
from cwm.contract.native import below, call, helper, mix, reals, words
from cwm.contract.trail import DEPTH, LIMIT, MOVES, ROLLOUTS, STEPS

#: A status: the game has passed the trail's limit without ending.
ENDLESS = FAULT + 1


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
def least(actions: int, count: int, dice: int) -> int:
    """The index of a uniformly random one of the actions at an address.

    It does not depend on their order, and another list with an action more or less will most likely give the same.
    """
    best, lowest = 0, mix(dice ^ words(actions)[0])
    for index in range(1, count):
        rank = mix(dice ^ words(actions)[index])
        best, lowest = (index, rank) if rank < lowest else (best, lowest)
    return best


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
    status, start = OK, words(trail)[DEPTH]
    while status == OK and words(answer)[MOVER] != OVER and not (valued and words(answer)[MOVER] >= 0):
        dice = mix(dice)
        action = words(answer)[ACTIONS + random_index(answer, dice)]
        status = move(step, context, source, action, scratch, answer, trail)
        source = scratch
    words(trail)[ROLLOUTS] += 1
    words(trail)[MOVES] += 1 + words(trail)[DEPTH] - start
    return status
