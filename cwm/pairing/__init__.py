"""Bringing a module and a game to the same terms: the names of actions, the deals, and the scale of payoffs."""
