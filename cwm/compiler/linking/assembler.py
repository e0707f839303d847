"""From LLVM text to machine code.

LLVM ends its process on a fatal error, so this file also runs as a script, and imports nothing of cwm's.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm

#: Longer programs are optimised less, so that they still compile in a second or two. The last step, to a few
#: passes, takes a third of the time and gives code a fifth slower.
_MOST_LINES_FOR_O2, _MOST_LINES_FOR_O1 = 3500, 12_000
_EXTERNAL = " = external global i8, align 8"
_FEW_PASSES = (
    "always_inliner global_dead_code_eliminate simplify_cfg instruction_combine jump_threading loop_rotate"
)


def program_text(functions: str, symbols: Iterable[str]) -> str:
    """All that decides the machine code of some functions, which use some symbols that they do not define."""
    return f"{_signature()}{functions}{_declarations(symbols)}"


def assemble(text: str) -> bytes:
    """An object file for this machine, which has been seen to link."""
    if not text.startswith(_signature()):
        raise ValueError("the text is meant for another machine or another assembler")
    code = translate(text, _machine())
    load(code, dict.fromkeys(re.findall(rf"@(\w+){_EXTERNAL}", text), 8))
    return code


def assemble_in_child(text: str) -> bytes:
    environment = os.environ | {"PYTHONPATH": str(Path(llvmlite.__file__).parents[1])}
    child = subprocess.run(
        [sys.executable, "-P", "-S", __file__], input=text.encode(), capture_output=True, env=environment
    )
    if child.returncode:
        lines = child.stderr.decode(errors="replace").strip().splitlines()
        raise RuntimeError(lines[-1] if lines else f"LLVM ended with status {child.returncode}")
    return child.stdout


def translate(text: str, machine: Any) -> bytes:
    """An object file for some machine."""
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    lines = text.count("\n")
    options = llvm.create_pipeline_tuning_options(speed_level=2 if lines <= _MOST_LINES_FOR_O2 else 1)
    options.loop_unrolling = options.loop_vectorization = lines <= _MOST_LINES_FOR_O2
    builder = llvm.create_pass_builder(machine, options)
    if lines <= _MOST_LINES_FOR_O1:
        passes = builder.getModulePassManager()
    else:
        passes = llvm.create_new_module_pass_manager()
        for name in [*_FEW_PASSES.split(), "simplify_cfg"]:
            getattr(passes, f"add_{name}_pass")()
    passes.run(module, builder)
    return bytes(machine.emit_object(module))


def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
        opt=2,
        reloc="pic",
        codemodel="small",
        jit=True,
    )


@cache
def _signature() -> str:
    """A comment that tells machines, versions of LLVM and versions of this file apart."""
    machine = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    described = repr((machine, llvmlite.__version__, llvm.llvm_version_info, Path(__file__).read_bytes()))
    return f"; {sha256(described.encode()).hexdigest()}\n"


def _declarations(symbols: Iterable[str]) -> str:
    return "".join(f"@{symbol}{_EXTERNAL}\n" for symbol in symbols)


def load(code: bytes, addresses: Mapping[str, int]) -> Any:
    """A JIT engine that holds some code, with the addresses of its symbols."""
    llvm.check_jit_execution()
    declared = llvm.parse_assembly(_declarations(addresses))
    jit = llvm.create_mcjit_compiler(declared, _machine())
    for variable in declared.global_variables:
        jit.add_global_mapping(variable, addresses[variable.name])
    jit.add_object_file(llvm.ObjectFileRef.from_data(code))
    jit.finalize_object()
    return jit


if __name__ == "__main__":
    sys.stdout.buffer.write(assemble(sys.stdin.buffer.read().decode()))
