"""cwm gives `reset` no seed, and its users often do. Over many seeds, games must start as they do without one."""

import inspect
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.values import attributes, frozen, plain
from cwm.dialects.common.environments import Environment
from cwm.loader.generators import scripted
from cwm.loader.script import Script
from cwm.loader.tape import Tape
from cwm.pairing.pair import Pair

_RESETS, _LEVEL = 300, 1e-6


def doubt_seeds(pair: Pair) -> None:
    script = pair.loaded_module.script
    assert script and isinstance(script.owner, Environment)
    if "seed" not in inspect.signature(script.owner.kind.reset).parameters:  # type: ignore[attr-defined]
        return
    with suppress(Fault):  # it may refuse a seed, which its user would soon see
        if not _seeds_deal_fairly(script, pair.trail.affordable(_RESETS, 30)):
            pair.doubt("odds", "Given seeds, reset starts games with other odds than it does without.")


def _seeds_deal_fairly(script: Script, resets: int) -> bool:
    """By Pearson's test, on the attributes that chance decides."""
    unseeded = [_after_reset(script, Tape(seed=number)) for number in range(resets)]
    drawn = [name for name in unseeded[0] if len({start.get(name) for start in unseeded}) > 1]
    if not drawn:
        return True
    from scipy.stats import chi2_contingency

    seeded = [_after_reset(script, Tape(seed=number), seed=number) for number in range(resets)]
    counts = [Counter(tuple(map(start.get, drawn)) for start in starts) for starts in (unseeded, seeded)]
    table = [[count[start] for count in counts] for start in counts[0] | counts[1]]
    return bool(chi2_contingency(table).pvalue > _LEVEL)


def _after_reset(script: Script, tape: Tape, **keywords: Any) -> dict[str, Hashable]:
    assert isinstance(script.owner, Environment)
    with scripted(tape):
        env = script.guard.call("get_initial_state", script.owner.new_object)
        script.guard.call("get_initial_state", lambda: env.reset(**keywords))
    return {name: frozen(plain(value)) for name, value in attributes(env).items()}
