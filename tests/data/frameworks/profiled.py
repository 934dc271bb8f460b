"""Prints what PyTorch's own profiler says of the GPU's work, as JSON: each name, start and length in µs."""

import json

import torch

x = torch.randn(4096, 4096, device="cuda")
pinned = torch.empty(1 << 24, pin_memory=True)
side = torch.cuda.Stream()


def work():
    for _ in range(4):
        y = x @ x
        with torch.cuda.stream(side):
            pinned.to("cuda", non_blocking=True)
        y.softmax(1).sin_()
    torch.cuda.synchronize()


work()
work()
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    work()
on_gpu = [event for event in profile.events() if event.device_type == torch.autograd.DeviceType.CUDA]
print(json.dumps([[event.name, event.time_range.start, event.time_range.elapsed_us()] for event in on_gpu]))
