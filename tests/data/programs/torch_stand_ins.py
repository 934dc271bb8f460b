"""Uses the stand-ins for PyTorch's streams and Triton's benchmark. Its kernel is Numba's, so it needs neither."""

from types import SimpleNamespace

from numba import cuda

from warpwatch_hooks import streams, triton_kernels


@cuda.jit
def spin(out):
    for _ in range(1000):
        out[0] = out[0] * 0.5 + 1


first, second, third = streams.Stream(), streams.Stream(), streams.Stream()
buffers = [cuda.to_device([0.0]) for _ in range(3)]
for stream, out in zip((first, second, third), buffers, strict=True):
    with stream:
        if stream is third:
            stream.wait_stream(second)
        spin[1, 1, cuda.external_stream(streams.current.get().cuda_stream)](out)

testing = SimpleNamespace(_summarize_statistics=lambda times, *_: times[0])
triton_kernels.adapt_benchmark(testing)
print(
    streams.current.get().cuda_stream, testing.do_bench(lambda: None), testing.do_bench(lambda: spin[1, 1](out)) > 0
)
