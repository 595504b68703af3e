"""Protein kernels as checksummed Zarr arrays, one chunk per block."""

from pathlib import Path

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.codecs import Crc32cCodec

from ppiaudit.errors import DamagedFile

KERNEL = "kernel.zarr"
VERSION = 1
BLOCK = 1024


def create_kernel(folder: Path, n_proteins: int) -> None:
    if (folder / KERNEL / "zarr.json").exists():  # a repeated task must not wipe the blocks written since
        return
    # A missing chunk reads as the fill value, so that must be a value that no kernel has.
    zarr.create_array(
        folder / KERNEL,
        shape=(n_proteins, n_proteins),
        chunks=(min(BLOCK, n_proteins),) * 2,
        dtype="float32",
        fill_value=np.nan,
        compressors=[Crc32cCodec()],
        attributes={"ppiaudit.version": VERSION},
    )


def write_kernel_block(folder: Path, row: int, column: int, block: NDArray[np.float32]) -> None:
    """Write a block and its mirror image. One task owns both, as two writers to a chunk would lose data."""
    array = zarr.open_array(folder / KERNEL, mode="r+")
    array.blocks[row, column] = block
    if row != column:
        array.blocks[column, row] = block.T


def check_kernel_is_whole(folder: Path) -> None:
    array = zarr.open_array(folder / KERNEL, mode="r")
    for block in np.ndindex(array.cdata_shape):
        if not (folder / KERNEL / array.metadata.encode_chunk_key(block)).exists():
            raise DamagedFile(folder / KERNEL, f"block {block} was not written")


def read_kernel(folder: Path, proteins: NDArray[np.int32]) -> NDArray[np.float32]:
    """The kernel among `proteins`, which are sorted, read one stripe of blocks at a time."""
    path = folder / KERNEL
    kernel = np.empty((len(proteins), len(proteins)), np.float32)
    try:
        array = zarr.open_array(path, mode="r")
        if array.attrs["ppiaudit.version"] != VERSION:
            raise ValueError(f"its format version is not {VERSION}")
        for stripe in np.unique(proteins // BLOCK).tolist():
            inside = proteins // BLOCK == stripe
            kernel[inside] = np.asarray(array.blocks[stripe])[proteins[inside] % BLOCK].take(proteins, axis=1)
    except (OSError, ValueError, KeyError) as error:
        raise DamagedFile(path, str(error)) from None
    if np.isnan(kernel.sum()):
        raise DamagedFile(path, "a block is missing")
    return kernel
