"""From witnesses to findings: one for each cause, shrunk, drawn, and traced to lines of the module.

`inquiry` sorts the witnesses by cause, and `diagnosis` takes one of each through three steps:

1. `localise` ranks the lines. It reads the `experiments`, in which `mutants` put small `edits` to the `trials`: the
   wrong calls, and right ones beside them. `fields` trace a wrong answer back to the move that spoilt the state.
2. `propose` picks the edit that a person would accept.
3. `verify` checks the edited module afresh.

`accounts` then says what the game does and the module does not, with `limits` and `conditions`.
`views` localises a leak, and `starts` a wrong start.
"""
