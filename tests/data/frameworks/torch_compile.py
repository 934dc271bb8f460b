import hashlib

import torch


@torch.compile
def gate(x, weights):
    return torch.relu(x @ weights).sin() * 2


torch.manual_seed(0)
x = torch.randn(256, 256, device="cuda")
weights = torch.randn(256, 256, device="cuda") / 16
for step in range(4):
    with torch.cuda.nvtx.range(f"step {step}"):
        x = gate(x, weights)
print(hashlib.sha256(x.cpu().numpy().tobytes()).hexdigest())
