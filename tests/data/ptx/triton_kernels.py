"""Two Triton kernels. Running this writes their PTX beside it, and needs no GPU."""

import re
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def add(a, b, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = i < n
    tl.store(out + i, tl.load(a + i, mask=inside) + tl.load(b + i, mask=inside), mask=inside)


@triton.jit
def row_sum(values, sums, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    tl.store(sums + row, tl.sum(tl.load(values + row * BLOCK + tl.arange(0, BLOCK))))


for kernel, types in ((add, ["*fp32", "*fp32", "*fp32", "i32"]), (row_sum, ["*fp32", "*fp32"])):
    signature = dict(zip(kernel.arg_names, [*types, "constexpr"], strict=True))
    source = triton.compiler.ASTSource(kernel, signature, {"BLOCK": 256})
    compiled = triton.compile(source, target=GPUTarget("cuda", 80, 32))
    print(kernel.__name__, "needs", compiled.metadata.shared, "shared bytes")
    # One debug section and the folders name this machine, and say nothing about the kernel.
    ptx = re.sub(r"\t\.section\t\.debug_info\s*\{[^}]*\}", "", compiled.asm["ptx"])
    here = Path(__file__).resolve().parent
    for folder in (here, Path(triton.__file__).parent.parent):
        ptx = ptx.replace(f"{folder}/", "")
    (here / f"triton_{kernel.__name__}.ptx").write_text(ptx)
