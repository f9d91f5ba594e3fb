"""Prints the results of PyTorch's batched products, one number to a line."""

import torch

torch.manual_seed(1)
for kind in (torch.float64, torch.complex128):
    a, b, c = (torch.randn(3, *shape, dtype=kind) for shape in ((20, 30), (25, 30), (20, 25)))
    for product in (a @ b.mT, torch.baddbmm(c, a, b.mT, alpha=2, beta=3), a.mT @ c):
        print(*(product.real + product.abs()).flatten().tolist(), sep="\n")
