"""From emitted units to machine code."""

from collections import Counter
from typing import Any

import numpy as np
from llvmlite import binding as llvm

from cwm.compiler import flow, heap
from cwm.compiler.emit import ARENA_BYTES, ITEM, MACHINE, REGIONS, SHAPE, Program, Unit, pointer
from cwm.compiler.units import result_type

#: What `attempt` gives if it has answered; anything else is the code of a reason for giving up.
ANSWERED = -1
_FUEL = 1 << 20
_STEP = "i64 %context, i64 %source, i64 %action, i64 %target, i64 %answer, i64 %flags"

_RUNTIME = f"""
@top = internal global i64 0
@fuel = internal global i64 0
@reason = internal global i64 0
@epoch = internal global i64 0

define internal fastcc i1 @resize(ptr %list, i64 %count) alwaysinline nounwind {{
  %roomAt = getelementptr inbounds i64, ptr %list, i64 2
  %room = load i64, ptr %roomAt, !tbaa !{SHAPE}
  %fits = icmp ule i64 %count, %room
  br i1 %fits, label %done, label %grow, !prof !0
grow:
  %grown = call coldcc i1 @grow(ptr %list, i64 %count)
  br i1 %grown, label %done, label %fail
done:
  store i64 %count, ptr %list, !tbaa !{SHAPE}
  ret i1 true
fail:
  ret i1 false
}}

define internal coldcc i1 @grow(ptr %list, i64 %count) noinline nounwind {{
  %sane = icmp ult i64 %count, {ARENA_BYTES}
  %twice = shl i64 %count, 1
  %room = add i64 %twice, 8
  %start = load i64, ptr @top, !tbaa !{MACHINE}
  %end = add i64 %start, %room
  %left = icmp ule i64 %end, {ARENA_BYTES // 8}
  %ok = and i1 %sane, %left
  br i1 %ok, label %move, label %fail
move:
  store i64 %end, ptr @top, !tbaa !{MACHINE}
  %new = getelementptr inbounds i64, ptr @arena, i64 %start
  %itemsAt = getelementptr inbounds i64, ptr %list, i64 1
  %roomAt = getelementptr inbounds i64, ptr %list, i64 2
  %old = load ptr, ptr %itemsAt, !tbaa !{SHAPE}
  %length = load i64, ptr %list, !tbaa !{SHAPE}
  %bytes = shl i64 %length, 3
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 %bytes, i1 false)
  store ptr %new, ptr %itemsAt, !tbaa !{SHAPE}
  store i64 %room, ptr %roomAt, !tbaa !{SHAPE}
  ret i1 true
fail:
  ret i1 false
}}

define internal fastcc i1 @admit(ptr %target, ptr %source, i64 %count, i64 %low, i64 %span) nounwind {{
entry:
  br label %test
test:
  %index = phi i64 [0, %entry], [%next, %copy]
  %done = icmp eq i64 %index, %count
  br i1 %done, label %end, label %copy
copy:
  %from = getelementptr inbounds i64, ptr %source, i64 %index
  %to = getelementptr inbounds i64, ptr %target, i64 %index
  %cell = load i64, ptr %from, !tbaa !{ITEM}
  store i64 %cell, ptr %to, !tbaa !{ITEM}
  %next = add i64 %index, 1
  %offset = sub i64 %cell, %low
  %ok = icmp ule i64 %offset, %span
  br i1 %ok, label %test, label %end
end:
  ret i1 %done
}}

define i64 @attempt({_STEP}) noinline nounwind {{
  store i64 0, ptr @top, !tbaa !{MACHINE}
  store i64 {_FUEL}, ptr @fuel, !tbaa !{MACHINE}
  store i64 0, ptr @reason
  %last = load i64, ptr @epoch, !tbaa !{MACHINE}
  %epoch = add i64 %last, 1
  store i64 %epoch, ptr @epoch, !tbaa !{MACHINE}
  %result = call fastcc {{i1}} @f0({_STEP.replace("%context", "0")})
  %ok = extractvalue {{i1}} %result, 0
  %reason = load i64, ptr @reason
  %code = select i1 %ok, i64 {ANSWERED}, i64 %reason
  ret i64 %code
}}

define i64 @step({_STEP}) nounwind {{
  %word = load volatile i64, ptr @retired
  %live = icmp eq i64 %word, 0
  br i1 %live, label %native, label %python, !prof !0
native:
  %code = call i64 @attempt({_STEP})
  %ok = icmp eq i64 %code, {ANSWERED}
  br i1 %ok, label %done, label %python, !prof !0
done:
  ret i64 0
python:
  %status = tail call i64 @fallback({_STEP})
  ret i64 %status
}}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare {{i64, i1}} @llvm.sadd.with.overflow.i64(i64, i64)
declare {{i64, i1}} @llvm.ssub.with.overflow.i64(i64, i64)
declare {{i64, i1}} @llvm.smul.with.overflow.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare double @llvm.fabs.f64(double)
!0 = !{{!"branch_weights", i32 2000, i32 1}}
!1 = !{{!"branch_weights", i32 1, i32 2000}}
!2 = !{{!"memory"}}
""" + "".join(f'!{n} = !{{!1{n}, !1{n}, i64 0}}\n!1{n} = !{{!"region {n}", !2, i64 0}}\n' for n in REGIONS)


class Code:
    """The machine code of a program, and the memory that it works in."""

    def __init__(self, program: Program, units: list[Unit], fallback: int) -> None:
        self.probes = np.zeros(len(program.probes or ()), np.uint8)
        #: Once this is set, every step goes to the fallback.
        self.retired = np.zeros(1, np.int64)
        self._arena = np.empty(ARENA_BYTES, np.uint8)
        text = _RUNTIME + _functions(units)
        for name, memory in (("arena", self._arena), ("probes", self.probes), ("retired", self.retired)):
            text = text.replace(f"@{name}", pointer(memory.ctypes.data))
        self._jit = _assemble(text.replace("@fallback", pointer(fallback)))
        self.step: int = self._jit.get_function_address("step")
        #: A step that never falls back, but gives ANSWERED or the code of a reason.
        self.attempt: int = self._jit.get_function_address("attempt")


def _functions(units: list[Unit]) -> str:
    callers = Counter(callee for unit in units for callee in unit.callees)
    parts = []
    for unit in units:
        name = unit.name
        if callers[unit] > 1 and not unit.definition.trusted and _is_pure(unit) and _loops(unit, set()):
            name += ".fresh"
            parts.append(_memo(unit, name))
        parts.append(f"define internal fastcc {result_type(unit)} @{name}{unit.body}\n")
    return "".join(parts)


def _is_pure(unit: Unit) -> bool:
    """Whether nothing that a unit takes or gives is ever changed, so that a repeated call can be skipped."""
    types = [*flow.leaves(unit.takes.value), *flow.leaves(unit.gives.value)]
    return not any(site.written.value for found in types for site in heap.reachable(None, found))


def _loops(unit: Unit, seen: set[Unit]) -> bool:
    seen.add(unit)
    return unit.loops or any(_loops(callee, seen) for callee in unit.callees if callee not in seen)


def _memo(unit: Unit, fresh: str) -> str:
    """A function that repeats its last result, if the arguments and the step are the same."""
    name, result = unit.name, result_type(unit)
    takes = [found.llvm for found in flow.leaves(unit.takes.value)]
    signature = ", ".join(["i64 %depth", *(f"{llvm_type} %a{index}" for index, llvm_type in enumerate(takes))])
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


def _assemble(text: str) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=2, reloc="pic", codemodel="small", jit=True
    )
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    jit = llvm.create_mcjit_compiler(module, machine)
    jit.finalize_object()
    return jit
