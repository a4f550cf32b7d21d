"""Rows of a float32 table as values that kernels hold in SIMD registers.

`as_vectors(table)` puts the row's width into the array's type, so a kernel is compiled for that
width. In a kernel, `load` and `store` move whole rows, `+`, `-` and `*` work lane by lane (a number
on the right counts for every lane), and `dot` sums a product. LLVM maps them onto any processor.
"""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from recdb.kernels.compiling import Array

LANES = 8
CACHE_LINE = 64
_FUSABLE = ("contract",)
_INT = ir.IntType(32)


def padded_table(rows: int, columns: int) -> Array:
    """Zeros, widened to whole registers and aligned so that none straddles two cache lines."""
    width = -(-columns // LANES) * LANES
    memory = np.zeros(rows * width + CACHE_LINE // 4, np.float32)
    skip = -memory.ctypes.data % CACHE_LINE // 4
    return memory[skip : skip + rows * width].reshape(rows, width)


def as_vectors(table: Array) -> Array:
    """A view of a float32 table, 2 or a multiple of 8 wide, with one element for each row."""
    return table.view(_row_type(table.shape[1]))[:, 0]


@cache
def _row_type(width: int) -> np.dtype[np.void]:
    """numba recognises a record type that it has met at once; any other kind slows every call."""
    return np.dtype([("lanes", f"S{4 * width}")])


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.lanes = min(width, LANES)
        self.pieces = width // self.lanes
        self.piece = ir.VectorType(ir.FloatType(), self.lanes)
        super().__init__(f"Vector({width})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.ArrayType(vector.piece, vector.pieces))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Where the element lies that the first two arguments, an array and an index, name."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(
        array.data, [context.cast(builder, arguments[1], signature.args[1], types.intp)]
    )


def _piece_addresses(builder: Any, address: Any, vector: Vector) -> list[Any]:
    first = builder.bitcast(address, vector.piece.as_pointer())
    return [builder.gep(first, [_INT(piece)]) for piece in range(vector.pieces)]


def _shuffle(builder: Any, piece: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(piece, piece, ir.VectorType(_INT, len(lanes))(lanes))


@intrinsic  # type: ignore[untyped-decorator]
def load(typing: Any, vectors: Any, row: Any) -> Any:
    vector = Vector(vectors.dtype.size // 4)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = _piece_addresses(builder, _address(context, builder, signature, arguments), vector)
        return cgutils.pack_array(builder, [builder.load(place, align=4) for place in places])

    return vector(vectors, row), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(typing: Any, vectors: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        places = _piece_addresses(builder, _address(context, builder, signature, arguments), vector)
        for place, piece in zip(places, cgutils.unpack_tuple(builder, arguments[2]), strict=True):
            builder.store(piece, place, align=4)

    return types.void(vectors, row, vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start fetching an element into the cache. An index past the end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        first = builder.bitcast(address, cgutils.voidptr_t)
        form = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
        for offset in range(0, getattr(array.dtype, "size", 1), CACHE_LINE):
            builder.call(fetch, [builder.gep(first, [_INT(offset)]), _INT(0), _INT(3), _INT(1)])

    return types.void(array, index), emit


@intrinsic  # type: ignore[untyped-decorator]
def dot(typing: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(*(cgutils.unpack_tuple(builder, side) for side in arguments), strict=True)
        products = [builder.fmul(a, b, flags=_FUSABLE) for a, b in pairs]
        sums = products[:2]  # Two chains of additions halve the wait for the last one.
        for index, product in enumerate(products[2:]):
            sums[index % 2] = builder.fadd(sums[index % 2], product, flags=_FUSABLE)
        total = builder.fadd(*sums) if len(sums) == 2 else sums[0]
        while (half := total.type.count // 2) > 0:
            low, high = list(range(half)), list(range(half, 2 * half))
            total = builder.fadd(_shuffle(builder, total, low), _shuffle(builder, total, high))
        return builder.extract_element(total, _INT(0))

    return types.float32(left, right), emit


@intrinsic  # type: ignore[untyped-decorator]
def lane(typing: Any, vector: Any, index: Any) -> Any:
    """One of the first eight numbers of a vector; in a shorter one the index wraps around."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place = builder.urem(arguments[1], arguments[1].type(vector.lanes))
        return builder.extract_element(builder.extract_value(arguments[0], 0), place)

    return types.float32(vector, types.intp), emit


def _define_arithmetic(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return left if isinstance(left, Vector) else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, other = signature.args
        if isinstance(other, Vector):
            rights = cgutils.unpack_tuple(builder, arguments[1])
        else:
            number = context.cast(builder, arguments[1], other, types.float32)
            first_lane = builder.insert_element(vector.piece(ir.Undefined), number, _INT(0))
            rights = [_shuffle(builder, first_lane, [0] * vector.lanes)] * vector.pieces
        pairs = zip(cgutils.unpack_tuple(builder, arguments[0]), rights, strict=True)
        apply = getattr(builder, instruction)
        return cgutils.pack_array(builder, [apply(a, b, flags=_FUSABLE) for a, b in pairs])

    type_callable(operation)(lambda context: result_type)
    lower_builtin(operation, Vector, Vector)(emit)
    lower_builtin(operation, Vector, types.Number)(emit)


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
_define_arithmetic(operator.truediv, "fdiv")
