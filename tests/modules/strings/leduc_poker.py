"""Leduc poker, with cards 0 to 5 of which each two share a rank. Actions are OpenSpiel's numbers."""

import random

FOLD, CALL, RAISE = "0", "1", "2"


def get_initial_state():
    return {"cards": [], "rounds": [[]], "chips": [1, 1]}


def _closed(acts):
    return len(acts) > 1 and acts[-1] == CALL


def get_current_player(state):
    acts = state["rounds"][-1]
    if acts[-1:] == [FOLD]:
        return -4
    if len(state["cards"]) < 2:
        return -1
    if _closed(acts):
        return -1 if len(state["rounds"]) == 1 else -4
    return len(acts) % 2


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [str(card) for card in range(6) if card not in state["cards"]]
    raises = state["rounds"][-1].count(RAISE)
    return [FOLD] * (raises > 0) + [CALL] + [RAISE] * (raises < 2)


def apply_action(state, action):
    player = get_current_player(state)
    cards, rounds, chips = list(state["cards"]), [list(acts) for acts in state["rounds"]], list(state["chips"])
    if player == -1:
        cards.append(int(action))
        if len(cards) == 3:
            rounds.append([])
    else:
        rounds[-1].append(action)
        if action != FOLD:
            chips[player] = max(chips) + (2 * len(rounds) if action == RAISE else 0)
    return {"cards": cards, "rounds": rounds, "chips": chips}


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0, 0]
    acts, cards = state["rounds"][-1], state["cards"]
    if acts[-1] == FOLD:
        loser = (len(acts) - 1) % 2
    else:
        strength = [3 if card // 2 == cards[2] // 2 else card // 2 for card in cards[:2]]
        if strength[0] == strength[1]:
            return [0, 0]
        loser = strength.index(min(strength))
    lost = state["chips"][loser]
    return [-lost, lost] if loser == 0 else [lost, -lost]


def get_observations(state):
    cards = state["cards"]
    return [{"own": cards[p : p + 1], "table": cards[2:], "rounds": state["rounds"]} for p in (0, 1)]


def get_player_name(player_id):
    return str(player_id)


def resample_history(history, player_id, last_is_terminal):
    seen = history[-1][0]
    other = random.choice([card for card in range(6) if card not in seen["own"] + seen["table"]])
    cards = [seen["own"][0], other] if player_id == 0 else [other, seen["own"][0]]
    actions = [str(card) for card in cards] + seen["rounds"][0]
    if seen["table"]:
        actions += [str(seen["table"][0])] + seen["rounds"][1]
    return actions
