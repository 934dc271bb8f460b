"""Prints the time in µs of a step of training a small network, which is bound by its launches."""

import time

import torch

STEPS = 1000

torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(256, 512), torch.nn.ReLU(), torch.nn.Linear(512, 10)).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
inputs = torch.randn(64, 256, device="cuda")
labels = torch.randint(10, (64,), device="cuda")


def train(steps: int) -> float:
    start = time.perf_counter()
    for _ in range(steps):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(inputs), labels).backward()
        optimizer.step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / steps * 1e6


train(STEPS // 4)
print(train(STEPS))
