import hashlib

import torch
import triton
import triton.language as tl


@triton.jit
def scale(out, values, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    tl.store(out + at, tl.load(out + at, inside) + tl.load(values + at, inside) * 1.1, inside)


torch.manual_seed(0)
values = torch.randn(50_000, device="cuda")
out = torch.zeros_like(values)
for _ in range(5):
    scale[(49,)](out, values, values.numel(), BLOCK=1024)

graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    scale[(98,)](out, values, values.numel(), BLOCK=512)
    out.mul_(0.5)
for _ in range(3):
    graph.replay()
print(hashlib.sha256(out.cpu().numpy().tobytes()).hexdigest())
