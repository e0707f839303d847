"""From emitted units to machine code."""

import ctypes
from collections import Counter

import numpy as np

from cwm.compiler.calling.units import called, result_type
from cwm.compiler.emitting import flow, heap
from cwm.compiler.emitting.compilation import Compilation, Unit
from cwm.compiler.linking import assembler
from cwm.compiler.linking.runtime import RUNTIME
from cwm.compiler.words import ARENA_BYTES, LANES, MACHINE
from cwm.contract import stored_code


class MachineCode:
    """The machine code of a program, and the memory that it works in."""

    def __init__(self, program: Compilation, units: list[Unit], fallback: int) -> None:
        #: Once this is set, every step goes to the fallback.
        self.retired = np.zeros(1, np.int64)
        self._arena = np.empty(ARENA_BYTES + 8 * LANES, np.uint8)
        self._facts = program.facts  # some of them are memory that the code uses
        count = len(program.probes or ())
        addresses = {
            "arena": self._arena.ctypes.data,
            "retired": self.retired.ctypes.data,
            "fallback": fallback,
        }
        addresses |= {symbol: address for address, symbol in program.symbols.items()}
        text = f"{RUNTIME}{_functions(units)}@probes = dso_local global [{count + 1} x i8] zeroinitializer\n"
        self._jit = assembler.load(_object_file(assembler.program_text(text, addresses)), addresses)
        probes = (ctypes.c_uint8 * count).from_address(self._jit.get_global_value_address("probes"))
        probes.keeper = self._jit  # type: ignore[attr-defined]
        self.probes = np.frombuffer(memoryview(probes), np.uint8)
        self.step: int = self._jit.get_function_address("step")
        #: A step that never falls back, but gives ANSWERED or the code of a reason.
        self.attempt: int = self._jit.get_function_address("attempt")


def _object_file(text: str) -> bytes:
    """It is made in another process wherever that can be, and is then kept."""
    if stored_code.ask_parent:
        return stored_code.ask_parent(text) or assembler.assemble(text)
    try:
        return stored_code.machine_code(text, assembler.assemble_in_child)
    except OSError:  # no process may be started here
        return assembler.assemble(text)


def _functions(units: list[Unit]) -> str:
    callers = Counter(callee for unit in units for callee in unit.callees)
    parts = []
    for unit in units:
        name = unit.name
        is_repeated = callers[unit] > 1 and not unit.scope.definition.in_prelude
        if is_repeated and any(one.loops for one in called([unit])) and _is_pure(unit, units[0]):
            name += ".fresh"
            parts.append(_memo(unit, name))
        parts.append(f"define internal fastcc {result_type(unit)} @{name}{unit.body}\n")
    return "".join(parts)


def _is_pure(unit: Unit, root: Unit) -> bool:
    """Whether a repeated call can be skipped: nothing changes what it takes, and only it builds what it gives."""
    if any(one.reads_tape for one in called([unit])):
        return False
    # A function that calls itself may change its own earlier result.
    others = called([root], unit if unit not in called(unit.callees) else None)
    takes, gives = (
        {site for found in flow.leaves(shape) for site in heap.reachable(None, found) if not site.frozen}
        for shape in (unit.takes.value, unit.gives.value)
    )
    if any(site.told_apart.value for site in takes | gives):
        return False
    return not any(site.writers for site in takes) and all(site.writers.isdisjoint(others) for site in gives)


def _memo(unit: Unit, fresh: str) -> str:
    """A function that repeats its last result, if the arguments and the step are the same."""
    name, result = unit.name, result_type(unit)
    takes = [found.llvm for found in flow.leaves(unit.takes.value)]
    parameters = [f"{llvm_type} %a{index}" for index, llvm_type in enumerate(takes)]
    signature = ", ".join(["i64 %depth", *parameters])
    cells, checks, stores, hit = [], [], [], "true"
    for index, llvm_type in enumerate([*takes, "i64"]):
        cell, bits, now = f"@{name}.{index}", llvm_type, f"%a{index}"
        if llvm_type == "double":
            checks.append(f"%b{index} = bitcast double {now} to i64")
            bits, now = "i64", f"%b{index}"
        cells.append(f"{cell} = internal global {bits} zeroinitializer")
        checks += [
            f"%old{index} = load {bits}, ptr {cell}, !tbaa !{MACHINE}",
            f"%same{index} = icmp eq {bits} %old{index}, {now}",
            f"%hit{index} = and i1 {hit}, %same{index}",
        ]
        stores.append(f"store {bits} {now}, ptr {cell}, !tbaa !{MACHINE}")
        hit = f"%hit{index}"
    lines = [
        *cells,
        f"@{name}.last = internal global {result} zeroinitializer",
        f"define internal fastcc {result} @{name}({signature}) nounwind {{",
        f"%a{len(takes)} = load i64, ptr @epoch, !tbaa !{MACHINE}",
        *checks,
        f"br i1 {hit}, label %again, label %anew",
        f"again:\n%last = load {result}, ptr @{name}.last\nret {result} %last",
        f"anew:\n%new = call fastcc {result} @{fresh}({signature}) noinline",
        *stores,
        f"store {result} %new, ptr @{name}.last\nret {result} %new\n}}\n",
    ]
    return "\n".join(lines)
