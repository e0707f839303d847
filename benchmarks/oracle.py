"""Says by brute force whether two small rule modules of one dialect are the same game. It uses nothing of cwm.

A history is the number of a deal and then every action. Games are for two players, and a sampler may call
`random.choice` once.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations
from types import SimpleNamespace

#: The answers, from best to worst. A doubtful module may pass or fail, but must not be proved.
ANSWERS = EQUIVALENT, DOUBTFUL, WRONG = "equivalent", "doubtful", "wrong"
CHANCE, OVER = -1, -4


def odds(items):
    counts = Counter(items)
    return {item: Fraction(count, counts.total()) for item, count in counts.items()}


def ask(rules, state):
    """All that a module says of a state. What the contract leaves open, such as views at the end, is left out."""
    text = repr(state)
    if "returns" in rules:
        mover = OVER if rules["is_terminal"](state) else state["current_player"] - 1
        actions, payoffs = rules["legal_actions"](state), [rules["returns"](state)[p] for p in (1, 2)]
        views = mover >= 0 and "observation" in rules and [rules["observation"](state, p) for p in (1, 2)]
    else:
        mover = rules["get_current_player"](state)
        actions = rules["get_legal_actions"](state) if mover != OVER else []
        payoffs = list(rules["get_rewards"](state)) if mover == OVER else [0, 0]
        views = mover >= 0 and rules["get_observations"](state)
    assert not views or len(views) == 2
    moves = odds(actions) if mover == CHANCE else sorted(actions) * (mover != OVER)
    return SimpleNamespace(state=state, text=text, mover=mover, moves=moves, payoffs=payoffs, views=views)


def add_up_rewards(rules, tree):
    """Make each final payoff the sum of the rewards of all states on the way."""
    for history, node in tree.items():
        way = (tree[history[:length]].state for length in range(1, len(history) + 1))
        if node.mover == OVER:
            node.payoffs = [sum(paid) for paid in zip(*map(rules["get_rewards"], way), strict=True)]


def explore(source, rewards="total"):
    """The odds of each deal, and what holds after each history. Raises if the module breaks the contract."""
    exec(source, rules := {})
    first = rules.get("initial_state") or rules["get_initial_state"]
    starts = rules.get("initial_states", lambda: [first()])()
    assert first() in starts
    starts = sorted(starts, key=lambda start: list(start.get("board", ())))
    deals, tree = odds(map(repr, starts)), {}
    waiting = [((number,), next(s for s in starts if repr(s) == deal)) for number, deal in enumerate(deals)]
    for history, state in waiting:
        assert len(waiting) < 5000
        node = tree[history] = ask(rules, state)
        waiting += [((*history, action), rules["apply_action"](state, action)) for action in node.moves]
    for history, node in reversed(tree.items()):  # no state has changed, and every answer is given again
        assert ask(rules, node.state) == node
        assert all(repr(rules["apply_action"](node.state, a)) == tree[*history, a].text for a in node.moves)
    for history, node in tree.items():
        node.known = node.views and [
            remembered(tree, history, node.mover, turns) for turns in ([node.mover], [0, 1])
        ]
        node.guesses = node.views and [
            guesses(rules, tree, history, player) for player in (node.mover, 1 - node.mover)
        ]
    if rewards == "step":
        add_up_rewards(rules, tree)
    return list(deals.values()), tree


def remembered(tree, history, player, turns):
    """A player's own actions, and each new view at the turns of these players."""
    memory, last = [], None
    for length, action in enumerate([*history[1:], None], 1):
        node = tree[history[:length]]
        if node.mover in turns and repr(node.views[player]) != last:
            memory.append(("sees", last := repr(node.views[player])))
        memory += [action] * (node.mover == player)
    return repr(memory)


def guesses(rules, tree, history, player):
    """The odds of each history that the module infers for a player. None stands for one that cannot arise."""
    if "infer_states" in rules:
        history_of = {node.text: other for other, node in tree.items()}
        inferred = rules["infer_states"](tree[history].views[player], player + 1)
        return odds(history_of.get(repr(state)) for state in inferred)
    if "resample_history" not in rules or tree[history].mover != player:
        return {}
    way = [(tree[history[:length]], action) for length, action in enumerate([*history[1:], None], 1)]
    turns, drawn = [(node.views[player], action) for node, action in way if node.mover == player], []
    for draw in range(60):  # a multiple of any short list's length, so the odds are exact
        rules["random"] = SimpleNamespace(choice=lambda items, draw=draw: items[draw % len(items)])
        drawn.append((0, *rules["resample_history"](turns, player)))
    return odds(other if other in tree else None for other in drawn)


def differences(game, module, deal_of, layout):
    """An answer for each way in which two trees differ. `deal_of` gives the game's deal for the module's."""

    def moved(history):
        return history and (deal_of[history[0]], *history[1:])

    module = {moved(history): node for history, node in module.items()}
    if {h: (n.mover, n.moves) for h, n in game.items()} != {h: (n.mover, n.moves) for h, n in module.items()}:
        yield WRONG
        return
    pairs = [(node, module[history]) for history, node in game.items()]
    paid = sorted(
        {pay for a, b in pairs if a.mover == OVER for pay in zip(a.payoffs, b.payoffs, strict=True)}
    )
    (low, its_low), (high, its_high) = paid[0], paid[-1]
    rescaled = its_high > its_low and all(
        (y - its_low) * (high - low) == (x - low) * (its_high - its_low) for x, y in paid
    )
    for a, b in pairs:
        if a.payoffs != b.payoffs and not (layout == "own" and a.mover == OVER and rescaled):
            yield WRONG
        if layout == "same" and (a.state["board"], a.views) != (b.state["board"], b.views):
            yield WRONG
        for answer, theirs, ours in zip((WRONG, DOUBTFUL), a.guesses or (), b.guesses or (), strict=False):
            if theirs != (ours := {moved(history): share for history, share in ours.items()}):
                yield answer if theirs.keys() != ours.keys() else DOUBTFUL
    hidden = any(len(a.guesses[0]) > 1 for a, _ in pairs if a.views)
    for (a, b), (c, d) in combinations([(a, b) for a, b in pairs if a.views], 2):
        if a.mover == c.mover and (apart := tells_apart(a, c)) != (its_apart := tells_apart(b, d)):
            if not hidden and (a.text == c.text or b.text == d.text):
                continue  # nothing is hidden, and on one side the two histories end in the same state
            yield WRONG if hidden and {apart, its_apart} == {(True, True), (False, False)} else DOUBTFUL


def tells_apart(one, other):
    """Whether the mover tells two histories apart by their own turns, and by all turns."""
    return one.known[0] != other.known[0], one.known[1] != other.known[1]


def judge(game_source, module_source, layout, rewards=None, game_rewards="total"):
    """The answer for a module, under the reading of its rewards that suits it best unless `rewards` is given."""
    game_deals, game = explore(game_source, game_rewards)
    readings = [rewards] if rewards else ["total", "step"] if "get_rewards" in game_source else ["total"]
    answers = [WRONG]
    for reading in readings:
        try:
            deals, module = explore(module_source, reading)
        except Exception:
            continue
        answers += under_each_pairing(game_deals, game, deals, module, layout)
    return min(answers, key=ANSWERS.index)


def under_each_pairing(game_deals, game, deals, module, layout):
    """A module that agrees only with its deals out of order may have its cards the wrong way round."""
    for pairing in permutations(range(len(game_deals))):
        if [game_deals[deal] for deal in pairing] == deals:
            best = EQUIVALENT if list(pairing) == sorted(pairing) else DOUBTFUL
            yield max([best, *differences(game, module, pairing, layout)], key=ANSWERS.index)
