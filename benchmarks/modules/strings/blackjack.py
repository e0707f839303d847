import copy

SUITS = ['H', 'D', 'C', 'S']
RANKS = ['2', '3', '4', '5', '6', '7', '8', '9', '10', 'J', 'Q', 'K', 'A']


def get_initial_state():
    deck = []
    for s in SUITS:
        for r in RANKS:
            deck.append(r + s)
    return {'deck': deck, 'player': [], 'dealer': [], 'phase': 'deal', 'bet': 1}


def hand_value(hand):
    total = 0
    aces = 0
    for card in hand:
        rank = card[:-1]
        if rank == 'A':
            aces += 1
            total += 11
        elif rank.isdigit():
            total += int(rank)
        else:
            total += 10
    while total > 21 and aces > 0:
        total -= 10
        aces -= 1
    return total


def get_current_player(state):
    if state['phase'] == 'over':
        return -4
    elif state['phase'] == 'decide':
        return 0
    else:
        return -1


def get_legal_actions(state):
    if state['phase'] == 'over':
        return []
    if state['phase'] == 'decide':
        if len(state['player']) == 2:
            return ['hit', 'stand', 'double']
        return ['hit', 'stand']
    return list(state['deck'])


def apply_action(state, action):
    state = copy.deepcopy(state)
    phase = state['phase']
    if phase == 'decide':
        if action == 'stand':
            state['phase'] = 'dealer'
        else:
            state['phase'] = 'draw'
            if action == 'double':
                state['bet'] = 2
        return state
    state['deck'].remove(action)
    if phase == 'deal':
        if len(state['player']) < 2:
            state['player'].append(action)
        else:
            state['dealer'].append(action)
            state['phase'] = 'decide'
    elif phase == 'draw':
        state['player'].append(action)
        if hand_value(state['player']) > 21:
            state['phase'] = 'over'
        elif state['bet'] == 2:
            state['phase'] = 'dealer'
        else:
            state['phase'] = 'decide'
    else:
        state['dealer'].append(action)
        if hand_value(state['dealer']) >= 17:
            state['phase'] = 'over'
    return state


def get_rewards(state):
    if state['phase'] != 'over':
        return [0.0]
    p = hand_value(state['player'])
    d = hand_value(state['dealer'])
    natural = p == 21 and len(state['player']) == 2
    dealer_natural = d == 21 and len(state['dealer']) == 2
    if natural and not dealer_natural:
        return [1.5]
    if p > 21 or (dealer_natural and not natural):
        return [-1.0 * state['bet']]
    if d > 21 or p > d:
        return [1.0 * state['bet']]
    if p == d:
        return [0.0]
    return [-1.0 * state['bet']]


def get_observations(state):
    return [{'hand': list(state['player']), 'dealer': list(state['dealer'])}]


def get_player_name(player_id):
    return 'Player' if player_id == 0 else 'Dealer'
