"""PyOpenCL as a peer, with its memory pool and its cache. The protocol is src/process.rs's.

Arguments: the platform's name, and the device's index in it.
"""

import functools
import pathlib
import sys
import warnings

import numpy as np
import pyopencl as cl
import pyopencl.algorithm
import pyopencl.array
import pyopencl.scan
import pyopencl.tools

from serve import serve

warnings.simplefilter("ignore")
platform = next(each for each in cl.get_platforms() if each.name.strip() == sys.argv[1])
device = platform.get_devices()[int(sys.argv[2])]
context = cl.Context([device])
queue = cl.CommandQueue(context)
pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
SOURCE = pathlib.Path(__file__).with_name("kernels.cl").read_text()


@functools.lru_cache(maxsize=1)
def random_input(length):
    keys = np.random.default_rng(1).integers(0, 2**32, length, dtype=np.uint32)
    floats = (keys >> 8).astype(np.float32) / np.float32(2**24)
    return keys, floats, *(cl.array.to_device(queue, a, allocator=pool) for a in (keys, floats))


def build_affine(salt):
    kernel = cl.Program(context, f"#define SALT {salt}u\n{SOURCE}").build().affine
    kernel.set_scalar_arg_dtypes([np.uint32, np.uint32, None, None])
    return kernel


def apply_affine(kernel, x):
    y = pool.allocate(x.nbytes)
    kernel(queue, x.shape, None, 3, 7, x.data, y)
    return y


def is_affine(buffer, keys):
    output = np.empty_like(keys)
    cl.enqueue_copy(queue, output, buffer)
    return np.array_equal(output, keys * np.uint32(3) + np.uint32(7))


@functools.cache
def built(name):
    if name == "scan":
        return cl.scan.InclusiveScanKernel(context, np.uint32, "a + b", neutral="0")
    if name == "sort":
        return cl.algorithm.RadixSort(context, "uint *keys", "keys[i]", ["keys"])
    return build_affine(0)


def task(operation, number):
    """What to time, and a test of its result. `number` is a length, or a build's salt."""
    keys, floats, x, f = random_input(1000 if operation == "build" else number)
    return {
        "build": (
            lambda: build_affine(number),
            lambda kernel: is_affine(apply_affine(kernel, x), keys),
        ),
        "temporary": (lambda: apply_affine(built("affine"), x), lambda y: is_affine(y, keys)),
        "sum": (
            lambda: cl.array.sum(f).get(),
            lambda total: np.isclose(total, floats.sum(dtype=np.float64), rtol=0.01),
        ),
        "scan": (
            lambda: built("scan")(x, cl.array.empty_like(x)),
            lambda y: np.array_equal(y.get(), np.cumsum(keys, dtype=np.uint32)),
        ),
        "filter": (
            lambda: upper_half(x),
            lambda y: np.array_equal(y.get(), keys[keys >= 2**31]),
        ),
        "sort": (
            lambda: built("sort")(x, key_bits=32, allocator=pool)[0][0],
            lambda y: np.array_equal(y.get(), np.sort(keys)),
        ),
    }[operation]


def upper_half(x):
    kept, count, _ = cl.algorithm.copy_if(x, "ary[i] >= 0x80000000u")
    return kept[: int(count.get())]


serve(task, lambda result: queue.finish(), prepare=queue.finish)
