"""A few steps of training a small transformer, in single precision."""

import math

import torch
from stopwatch import reply, size, work

torch.manual_seed(0)
heads = 8
width = heads * size(128)
layer = torch.nn.TransformerEncoderLayer(width, heads, 4 * width, batch_first=True)
model = torch.nn.TransformerEncoder(layer, num_layers=2)
optimiser = torch.optim.AdamW(model.parameters(), lr=1e-4)
inputs, targets = torch.randn(2, 8, size(256), width)

losses = []
with work():
    for _ in range(4):
        optimiser.zero_grad()
        loss = torch.nn.functional.mse_loss(model(inputs), targets)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())

reply(0 if losses[-1] < losses[0] else math.inf, digest=losses[-1])
