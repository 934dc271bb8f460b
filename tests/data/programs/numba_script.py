"""Streams, events, host arrays and atomics. With an argument, it then makes that mistake."""

import sys
import warnings

import numpy as np
from numba import cuda, int32

warnings.simplefilter("ignore")


@cuda.jit
def count(values, bins):
    i = cuda.grid(1)
    if i < values.size:
        cuda.atomic.add(bins, values[i] % 3, 1)


@cuda.jit
def reverse(values):
    tile = cuda.shared.array(64, int32)
    tile[cuda.threadIdx.x] = values[cuda.threadIdx.x]
    values[cuda.threadIdx.x] = tile[63 - cuda.threadIdx.x]


@cuda.jit
def stray(values):
    values[1 << 30] = 1


stream = cuda.stream()
start, end = cuda.event(), cuda.event()
values = np.arange(100, dtype=np.int32)
bins = cuda.to_device(np.zeros(3, dtype=np.int32), stream)
start.record(stream)
count[2, 64, stream](cuda.to_device(values, stream), bins)
end.record(stream)
end.synchronize()
print(bins.copy_to_host().tolist(), cuda.event_elapsed_time(start, end) > 0, input())
for mistake in sys.argv[1:]:
    {"race": reverse, "stray": stray}[mistake][1, 64](values)
