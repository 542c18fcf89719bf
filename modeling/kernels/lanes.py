"""Sixteen float32 values as one numba value, with `+`, `-`, `*` and `/`.

LLVM lowers them to whatever the processor has: one AVX-512 register, two of AVX2 or four of NEON. Every sum is taken
in a fixed order and none is fused, so the result does not depend on which. Offsets count elements from the start of a
C-contiguous array of any shape, and are not checked.

Each function here writes LLVM code. A kernel calls it without the first argument, the builder.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

LANES = 16
INT32 = ir.IntType(32)
FLOATS, INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(INT32, LANES)
ZEROS = FLOATS([0.0] * LANES)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, FLOATS)


VECTOR, ARRAY, OFFSET = Lanes(), types.Array, types.intp


def padded(count: int) -> int:
    """The width of a row that holds `count` values in whole vectors."""
    return -(-count // LANES) * LANES


def _operation(returns: Any, *takes: Any, symbol: Any = None) -> Callable[[Callable[..., Any]], Any]:
    """Declare a function to numba. Numbers are cast to the types in `takes`; an array arrives as a pointer."""

    def declare(write: Callable[..., Any]) -> Any:
        class Typing(AbstractTemplate):
            key = staticmethod(symbol or write)

            def generic(self, given: Any, _: Any) -> Any:
                wanted = [own if kind is ARRAY else kind for kind, own in zip(takes, given, strict=True)]
                return returns(*wanted) if all(map(self.context.can_convert, given, wanted)) else None

        @lower_builtin(symbol or write, *takes)
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, ARRAY) else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            result = write(builder, *arguments)
            return context.get_dummy_value() if result is None else result

        infer_global(symbol or write, types.Function(Typing))
        return write

    return declare


_operation(VECTOR, VECTOR, VECTOR, symbol=operator.add)(ir.IRBuilder.fadd)
_operation(VECTOR, VECTOR, VECTOR, symbol=operator.sub)(ir.IRBuilder.fsub)
_operation(VECTOR, VECTOR, VECTOR, symbol=operator.mul)(ir.IRBuilder.fmul)
_operation(VECTOR, VECTOR, VECTOR, symbol=operator.truediv)(ir.IRBuilder.fdiv)


def _read(builder: Any, array: Any, offset: Any) -> tuple[Any, Any]:
    """The vector at an offset, in the array's own type, and its address."""
    address = builder.bitcast(builder.gep(array, [offset]), ir.VectorType(array.type.pointee, LANES).as_pointer())
    return builder.load(address, align=1), address


@_operation(VECTOR, ARRAY, OFFSET)
def load(builder: Any, array: Any, offset: Any) -> Any:
    """Read from an array of float32 or of signed integers."""
    vector, _ = _read(builder, array, offset)
    return vector if vector.type == FLOATS else builder.sitofp(vector, FLOATS)


@_operation(types.void, ARRAY, OFFSET, VECTOR)
def store(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    """Write to an array of float32."""
    builder.store(lanes, _read(builder, array, offset)[1], align=1)


@_operation(types.void, ARRAY, OFFSET, VECTOR)
def add_to(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    """Add to an array of float32 or float64."""
    vector, address = _read(builder, array, offset)
    builder.store(builder.fadd(vector, builder.fpext(lanes, vector.type)), address, align=1)


@_operation(VECTOR, ARRAY, VECTOR)
def gather(builder: Any, array: Any, offsets: Any) -> Any:
    """Read each lane from its own offset in an array of float32."""
    positions, found = builder.fptosi(offsets, INTEGERS), ZEROS
    for lane in map(INT32, range(LANES)):
        value = builder.load(builder.gep(array, [builder.extract_element(positions, lane)]))
        found = builder.insert_element(found, value, lane)
    return found


@_operation(types.void, ARRAY, OFFSET, ARRAY, OFFSET)
def transpose(builder: Any, source: Any, start: Any, target: Any, offset: Any) -> None:
    """Read a square of LANES rows, and write its columns as rows."""
    rows = [load(builder, source, builder.add(start, start.type(row * LANES))) for row in range(LANES)]
    half = LANES // 2
    zips = [INTEGERS([first + lane // 2 + lane % 2 * LANES for lane in range(LANES)]) for first in (0, half)]
    for _ in range(4):  # Four perfect shuffles transpose sixteen rows.
        rows = [builder.shuffle_vector(rows[row], rows[row + half], mask) for row in range(half) for mask in zips]
    for row, lanes in enumerate(rows):
        store(builder, target, builder.add(offset, offset.type(row * LANES)), lanes)


def _fetch(builder: Any, array: Any, offset: Any, to_write: bool) -> None:
    address = builder.bitcast(builder.gep(array, [offset]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, INT32(int(to_write)), INT32(3), INT32(1)])  # In every cache level, as data.


@_operation(types.void, ARRAY, OFFSET)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    """Ask for the cache line that holds an element, without waiting for it."""
    _fetch(builder, array, offset, to_write=False)


@_operation(types.void, ARRAY, OFFSET)
def reserve(builder: Any, array: Any, offset: Any) -> None:
    """The same for a line that will be written to, which other cores must give up."""
    _fetch(builder, array, offset, to_write=True)


@_operation(VECTOR, types.float32)
def repeat(builder: Any, value: Any) -> Any:
    """One value in every lane."""
    empty = ir.VectorType(value.type, LANES)(None)
    return builder.shuffle_vector(builder.insert_element(empty, value, INT32(0)), empty, INTEGERS([0] * LANES))


@_operation(VECTOR, VECTOR, VECTOR)
def at_most(builder: Any, lanes: Any, limits: Any) -> Any:
    """One where a lane is at most its limit, and zero elsewhere."""
    return builder.select(builder.fcmp_ordered("<=", lanes, limits), FLOATS([1.0] * LANES), ZEROS)


@_operation(types.float32, VECTOR)
def total(builder: Any, lanes: Any) -> Any:
    """The sum of the lanes."""
    for distance in (8, 4, 2, 1):
        partners = INTEGERS([lane ^ distance for lane in range(LANES)])
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, lanes, partners))
    return builder.extract_element(lanes, INT32(0))


@_operation(VECTOR, VECTOR)
def running(builder: Any, lanes: Any) -> Any:
    """Each lane plus those before it."""
    for distance in (1, 2, 4, 8):
        earlier = INTEGERS([lane - distance if lane >= distance else LANES for lane in range(LANES)])
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, ZEROS, earlier))
    return lanes


@_operation(VECTOR, types.uint32)
def uniform(builder: Any, counter: Any) -> Any:
    """Random numbers strictly between 0 and 1: MurmurHash3's finaliser, on `counter` and the integers after it."""
    bits = builder.add(repeat(builder, counter), INTEGERS(list(range(LANES))))
    for multiplier, shift in (0x9E3779B1, 16), (0x85EBCA6B, 13), (0xC2B2AE35, 16):
        bits = builder.mul(bits, INTEGERS([multiplier] * LANES))
        bits = builder.xor(bits, builder.lshr(bits, INTEGERS([shift] * LANES)))
    odd = builder.or_(builder.lshr(bits, INTEGERS([8] * LANES)), INTEGERS([1] * LANES))
    return builder.fmul(builder.sitofp(odd, FLOATS), FLOATS([2.0**-24] * LANES))


@_operation(VECTOR, VECTOR, VECTOR)
def larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


@_operation(VECTOR, VECTOR, VECTOR)
def smaller(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


@_operation(VECTOR, VECTOR)
def exponent(builder: Any, lanes: Any) -> Any:
    """The floor of each positive lane's logarithm to base 2."""
    biased = builder.lshr(builder.bitcast(lanes, INTEGERS), INTEGERS([23] * LANES))
    return builder.sitofp(builder.sub(biased, INTEGERS([127] * LANES)), FLOATS)


@_operation(VECTOR, VECTOR)
def power_of_two(builder: Any, lanes: Any) -> Any:
    """Each lane must be a whole number from -126 to 127."""
    biased = builder.add(builder.fptosi(lanes, INTEGERS), INTEGERS([127] * LANES))
    return builder.bitcast(builder.shl(biased, INTEGERS([23] * LANES)), FLOATS)


@_operation(types.float32, VECTOR)
def largest(builder: Any, lanes: Any) -> Any:
    for distance in (8, 4, 2, 1):
        partners = INTEGERS([lane ^ distance for lane in range(LANES)])
        lanes = larger(builder, lanes, builder.shuffle_vector(lanes, lanes, partners))
    return builder.extract_element(lanes, INT32(0))
