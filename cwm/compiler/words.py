"""How values lie in memory.

Every value is one word. An int is itself; anything else is a tag and a payload, in a range at the bottom of the
words that no stored int may enter.
"""

LOW, HIGH = -(2**63), 2**63 - 1
PAYLOAD_BITS, MOST_TAGS = 48, 4096
PAYLOAD = 2**PAYLOAD_BITS - 1
#: The smallest int that can be stored; the words below it are tagged.
SMALLEST = LOW + (MOST_TAGS << PAYLOAD_BITS)
#: The words of a sequence's header: its length, the address of its items, and the room there.
HEADER = 3
#: The most items of a sequence, and the most slots of a struct.
LONGEST, MOST_SLOTS = 2**31, 32
#: The slot of an object that has a bit for each slot that is set; and a bit, set once one was set out of order.
SET_SLOTS, DISORDERED = "__set_slots__", 1 << MOST_SLOTS
#: The words that are compared or copied at once. Every run of words has room for that beyond its end.
LANES = 8

ARENA_BYTES = 1 << 23
#: The words at the bottom of the arena, where the state that the functions are given lies.
STATE_WORDS = 1 << 16
#: Regions of memory that never overlap, as the numbers of their alias metadata.
MACHINE, SHAPE, ITEM, FIELD, PROBE, TABLE = REGIONS = range(10, 16)

#: The most words of a state, and what a hash is multiplied by.
MOST_WORDS, FACTOR = 4096, 0x2545F4914F6CDD1D
#: In a state's words, a tagged word with this payload or more stands for a string or a tuple of the pool.
FIRST_POOLED = 4096
#: The word of a pooled object's header that holds its name, which is negative. Others have a count there.
NAME = 2
#: The words before a frozen sequence's header: a string's hash, and the code of what has been listed as an action.
HASH, CODE = -2, -1
#: What a look-up gives if there is no answer. It is the word of no value, and fills the empty slots of a table.
MISSING = LOW + 2
