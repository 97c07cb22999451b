"""An array library as a peer of tensors. The protocol is src/process.rs's.

Arguments: `cupy`, `jax` or `pyopencl`; the platform's name; and the device's index in it. Matrix
products are cuBLAS's under CuPy, and CLBlast's under PyOpenCL.
"""

import ctypes
import functools
import os
import sys
import types
import warnings

import numpy as np

from serve import serve

warnings.simplefilter("ignore")
LIBRARY = sys.argv[1]

if LIBRARY == "cupy":
    import cupy as xp

    compiled, download = (lambda work: work), xp.asnumpy
    uniform = lambda shape, seed, dtype: xp.random.default_rng(seed).random(shape).astype(dtype)
    finish = lambda result: xp.cuda.runtime.deviceSynchronize()
    product = xp.matmul
elif LIBRARY == "jax":
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax
    import jax.numpy as xp

    compiled, download, finish = jax.jit, np.asarray, jax.block_until_ready
    uniform = lambda shape, seed, dtype: jax.device_put(np.random.default_rng(seed).random(shape, dtype))
else:
    import pyopencl as cl
    import pyopencl.array
    import pyopencl.clmath
    import pyopencl.tools

    platform = next(each for each in cl.get_platforms() if each.name.strip() == sys.argv[2])
    queue = cl.CommandQueue(cl.Context([platform.get_devices()[int(sys.argv[3])]]))
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    functions = {name: getattr(cl.clmath, name) for name in ("exp", "log", "sqrt", "fabs")}
    xp = types.SimpleNamespace(**functions, sum=cl.array.sum, where=cl.array.if_positive)
    compiled, finish = (lambda work: work), (lambda result: queue.finish())
    download = lambda array: array.get()

    def uniform(shape, seed, dtype):
        return cl.array.to_device(queue, np.random.default_rng(seed).random(shape, dtype), allocator=pool)

    def product(a, b):
        (m, k), n = a.shape, b.shape[1]
        letter, real = ("S", ctypes.c_float) if a.dtype == np.float32 else ("D", ctypes.c_double)
        c = cl.array.empty(queue, (m, n), a.dtype, allocator=pool)
        size, handle = ctypes.c_size_t, ctypes.c_void_p
        matrix = lambda x: (handle(x.data.int_ptr), size(0), size(x.shape[1]))
        row_major, as_it_is = 101, 111
        status = getattr(clblast(), f"CLBlast{letter}gemm")(
            row_major, as_it_is, as_it_is, size(m), size(n), size(k), real(1), *matrix(a), *matrix(b),
            real(0), *matrix(c), ctypes.byref(handle(queue.int_ptr)), None,
        )
        if status:
            raise RuntimeError(f"CLBlast's status is {status}")
        return c


@functools.cache
def clblast():
    return ctypes.CDLL("libclblast.so.1")


def black_scholes(xp, a, b, c):
    def normal(d):
        k = 1 / (1 + 0.2316419 * xp.fabs(d))
        series = k * (0.31938153 + k * (-0.35656378 + k * (1.7814779 + k * (-1.821256 + k * 1.3302744))))
        tail = 0.3989423 * xp.exp(-0.5 * d * d) * series
        return xp.where(d > 0, 1 - tail, tail)

    price, strike, years = a + 1, b + 1, c + 1
    spread = 0.3 * xp.sqrt(years)
    d = (xp.log(price / strike) + 0.065 * years) / spread
    return price * normal(d) - strike * xp.exp(-0.02 * years) * normal(d - spread)


def heat(xp, a, b, c):
    middle = a[1:-1, 1:-1]
    return middle + 0.1 * (a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * middle)


def softmax(xp, a, b=None, c=None):
    e = xp.exp(a - a.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


# Each job, and a part of the inputs that gives the first corner of its result.
ALL, ROWS, COLUMNS, CORNER = np.s_[:], np.s_[:4], np.s_[:, :4], np.s_[:4, :4]
JOBS = {
    "polynomial": (lambda xp, a, b, c: 2 * a + 3 * b * c - 1, ROWS),
    "black-scholes": (black_scholes, ROWS),
    "distance": (lambda xp, a, b, c: xp.sum((a - b) ** 2), ALL),
    "heat": (heat, ROWS),
    "softmax": (softmax, ROWS),
    "standardise": (lambda xp, a, b, c: (a - a.mean(axis=0)) / a.std(axis=0), COLUMNS),
    "add-transposed": (lambda xp, a, b, c: a + b.T, CORNER),
    "sum-rows": (lambda xp, a, b, c: a.sum(axis=1), ROWS),
    "sum-columns": (lambda xp, a, b, c: a.sum(axis=0), COLUMNS),
    "argmax-rows": (lambda xp, a, b, c: a.argmax(axis=1), ROWS),
    "every-other": (lambda xp, a, b, c: a[:, ::2] * b[:, ::-2], ROWS),
    "cumsum-rows": (lambda xp, a, b, c: a.cumsum(axis=1), ROWS),
    "cumsum-columns": (lambda xp, a, b, c: a.cumsum(axis=0), COLUMNS),
    "sort-rows": (lambda xp, a, b, c: xp.sort(a, axis=1), ROWS),
}


@functools.lru_cache(maxsize=1)
def squares(side):
    return [uniform((side, side), seed, np.float32) for seed in range(3)]


def job(name, side):
    formula, part = JOBS[name]
    inputs, work = squares(side), compiled(functools.partial(formula, xp))
    sample = lambda x, part: download(x)[part] if LIBRARY != "cupy" else download(x[part])

    def is_right(result):
        expected = formula(np, *(sample(x, part) for x in inputs))
        corner = tuple(map(slice, expected.shape)) or ...
        return np.allclose(sample(result, corner), expected, rtol=1e-3, atol=1e-3)

    return lambda: work(*inputs), is_right


def matrix_product(dtype, m, n, k, transposed):
    dtype = {"f16": np.float16, "f32": np.float32, "f64": np.float64}[dtype]
    a, b = uniform((m, k), 0, dtype), uniform((k, n), 1, dtype)
    a, b = a.T if transposed == "A" else a, b.T if transposed == "B" else b
    expected = lambda: download(a[:2]).astype(float) @ download(b if LIBRARY != "cupy" else b[:, :2])[:, :2]
    return lambda: product(a, b), lambda c: np.allclose(download(c[:2])[:, :2], expected(), rtol=1e-2)


def kmeans(count):
    points, clusters = uniform((count, 32), 0, np.float32), xp.arange(64)

    def work():
        centres = points[:64]
        for _ in range(10):
            nearest = ((centres**2).sum(axis=1) - 2 * (points @ centres.T)).argmin(axis=1)
            members = (nearest[:, None] == clusters).astype(np.float32)
            counts = members.sum(axis=0)[:, None]
            centres = xp.where(counts > 0, members.T @ points / counts, centres)
        return centres

    return work, lambda centres: float(centres.std()) < 0.25 and abs(float(centres.mean()) - 0.5) < 0.05


def conjugate_gradient(side):
    def laplacian(u):
        image = xp.zeros_like(u)
        image[1:-1, 1:-1] = 4 * u[1:-1, 1:-1] - (u[:-2, 1:-1] + u[2:, 1:-1]) - (u[1:-1, :-2] + u[1:-1, 2:])
        return image

    field = xp.zeros((side, side), np.float32)
    field[1:-1, 1:-1] = uniform((side - 2, side - 2), 0, np.float32)
    b = laplacian(field)

    def work():
        x, residual, direction, norm = xp.zeros_like(b), b, b, (b**2).sum()
        for _ in range(50):
            image = laplacian(direction)
            length = norm / (direction * image).sum()
            x, residual = x + length * direction, residual - length * image
            next_norm = (residual**2).sum()
            direction, norm = residual + next_norm / norm * direction, next_norm
        return x

    return work, lambda x: float(((laplacian(x) - b) ** 2).sum()) < 1e-3 * float((b**2).sum())


def network(count):
    normal = lambda *shape: xp.random.default_rng(shape[0]).standard_normal(shape, dtype=np.float32)
    x = normal(count, 256)
    labels = x[:, :10].argmax(axis=1)
    start = normal(256, 512) / 256**0.5, xp.zeros(512, np.float32), normal(512, 10) / 512**0.5, xp.zeros(10, np.float32)

    def forward(w1, b1, w2, b2):
        hidden = xp.maximum(x @ w1 + b1, 0)
        return hidden, softmax(xp, hidden @ w2 + b2)

    def work():
        (w1, b1, w2, b2), wanted = start, (labels[:, None] == xp.arange(10)).astype(np.float32)
        for _ in range(20):
            hidden, probabilities = forward(w1, b1, w2, b2)
            slope = (probabilities - wanted) / count
            hidden_slope = xp.where(hidden > 0, slope @ w2.T, 0)
            w1, b1 = w1 - 0.2 * (x.T @ hidden_slope), b1 - 0.2 * hidden_slope.sum(axis=0)
            w2, b2 = w2 - 0.2 * (hidden.T @ slope), b2 - 0.2 * slope.sum(axis=0)
        return w1, b1, w2, b2

    return work, lambda weights: float((forward(*weights)[1].argmax(axis=1) == labels).mean()) > 0.3


@functools.lru_cache(maxsize=1)
def task(operation, number):
    """What to time, and a test of its result."""
    if operation in JOBS:
        return job(operation, number)
    if ":" in operation:
        dtype, m, n, transposed = operation.split(":")
        return matrix_product(dtype, int(m), int(n), number, transposed)
    return {"kmeans": kmeans, "conjugate-gradient": conjugate_gradient, "network": network}[operation](number)


serve(task, finish)
