"""From two sets of rules to the Terms under which they are compared, and from those to a Pair."""
