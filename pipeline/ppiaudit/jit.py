"""The one place where Numba's options are set."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile a loop. It must not rely on NaN or infinity, which fast math assumes away."""
    dispatcher = numba.njit(function, nogil=True, fastmath=True, error_model="numpy")
    # With no writable cache folder, as in a read-only container, each process compiles afresh.
    with contextlib.suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """prefetch(array, index): start loading the element at a flat index into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = int32(0), int32(3), int32(1)
        builder.call(hint, [address, for_reading, keep_close, is_data])

    return numba.types.void(array, index), generate


prefetch: Any = intrinsic(_prefetch)
