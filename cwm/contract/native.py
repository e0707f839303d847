"""What Numba code here is written with: decorators, raw memory, random words and calls to a step."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, get_type_hints

import numba
from llvmlite import ir
from numba.core.ccallback import CFunc
from numba.extending import intrinsic

from cwm.contract.abi import Reals, Words
from cwm.contract.cache import CodeCache
from cwm.contract.garbage import collected_later

Function = TypeVar("Function", bound=Callable[..., Any])

types: Any = numba.types
_TYPES = {int: types.int64, float: types.float64, Words: types.int64[::1], Reals: types.float64[::1]}
_WORD = ir.IntType(64)


def helper(function: Function) -> Function:
    """Compile a function that only other Numba code calls."""
    return cast(
        Function,
        numba.njit(
            function, error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
        ),
    )


@collected_later()
def entry(function: Function) -> Function:
    """Compile a function that Python calls, now, for its annotated types. Arrays have one dimension."""
    hints = get_type_hints(function)
    compiled = numba.njit(function, error_model="numpy")
    compiled._cache = CodeCache(function)
    compiled.compile(tuple(_TYPES[hint] for name, hint in hints.items() if name != "return"))
    compiled.disable_compile()
    return cast(Function, compiled)


@collected_later()
def step_function(function: Callable[[int, int, int, int, int, int], int]) -> Any:
    """Compile a step. The result's `address` can be called. It must not raise: an error would read as OK."""
    compiled: Any = CFunc(function, ((types.int64,) * 6, types.int64), {}, {"error_model": "numpy"})
    compiled._cache = CodeCache(function)
    compiled.compile()
    return compiled


def instruction(result: Any, arity: int, emit: Callable[..., Any]) -> Callable[..., Any]:
    """A function of 64-bit integers for Numba code, whose body is what `emit(builder, *values)` builds."""
    signature = result(*[types.int64] * arity)

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return emit(builder, *values)

    shapes = {
        1: lambda _context, a: (signature, generate),
        2: lambda _context, a, b: (signature, generate),
        7: lambda _context, a, b, c, d, e, f, g: (signature, generate),
    }
    function = intrinsic(shapes[arity])
    function.emit = emit  # for the cache's key
    return cast(Callable[..., Any], function)


def _call(builder: Any, address: Any, *arguments: Any) -> Any:
    return builder.call(
        builder.inttoptr(address, ir.FunctionType(_WORD, [_WORD] * 6).as_pointer()), arguments
    )


def _mix(builder: Any, word: Any) -> Any:
    word = builder.add(word, _WORD(0x9E3779B97F4A7C15))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        word = builder.mul(builder.xor(word, builder.lshr(word, _WORD(shift))), _WORD(factor))
    return builder.xor(word, builder.lshr(word, _WORD(31)))


def _below(builder: Any, word: Any, count: Any) -> Any:
    return builder.lshr(builder.mul(builder.lshr(word, _WORD(32)), count), _WORD(32))


def _pointer(item: Any) -> Callable[..., Any]:
    return lambda builder, address: builder.inttoptr(address, item.as_pointer())


#: words(address), reals(address) and octets(address) can be indexed, with no bounds.
words: Callable[[int], Any] = instruction(types.CPointer(types.int64), 1, _pointer(_WORD))
reals: Callable[[int], Any] = instruction(types.CPointer(types.float64), 1, _pointer(ir.DoubleType()))
octets: Callable[[int], Any] = instruction(types.CPointer(types.uint8), 1, _pointer(ir.IntType(8)))
#: pointer(address) is what numba.carray takes.
pointer: Callable[[int], Any] = instruction(types.voidptr, 1, _pointer(ir.IntType(8)))
#: call(step, context, source, action, target, answer, flags) calls the step at an address.
call: Callable[[int, int, int, int, int, int, int], int] = instruction(types.int64, 7, _call)
#: mix(word) is the next random word: SplitMix64's output function (Steele, Lea and Flood, 2014).
mix: Callable[[int], int] = instruction(types.int64, 1, _mix)
#: below(word, count) turns a random word into one of range(count).
below: Callable[[int, int], int] = instruction(types.int64, 2, _below)
