"""The output layer and cross-entropy as one operation, which never holds all the logits."""

from typing import Any

import torch
from torch import Tensor

# On a CPU a chunk should stay in cache; on a GPU it should fill the device.
_LOGITS_PER_CHUNK = {"cpu": 1 << 21, "cuda": 1 << 27}
_FEWEST_ROWS = 256


def output_loss(
    features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, smoothing: float = 0.0
) -> Tensor:
    """The summed cross-entropy of `features @ weight.T + bias`, in the precision of `features`."""
    needs_gradients = torch.is_grad_enabled()
    with torch.autocast(features.device.type, enabled=False):
        loss: Tensor = _OutputLoss.apply(
            features, weight, bias, targets, smoothing, needs_gradients
        )
    return loss


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,  # [token, embedding]
        weight: Tensor,  # [vocabulary, embedding]
        bias: Tensor,
        targets: Tensor,  # [token]
        smoothing: float,
        needs_gradients: bool,
    ) -> Tensor:
        loss = weight.new_zeros(())
        d_features = torch.empty_like(features)
        d_weight, d_bias = torch.zeros_like(weight), torch.zeros_like(bias)
        low_weight, low_bias = weight.to(features.dtype), bias.to(features.dtype)
        rows = max(_FEWEST_ROWS, _LOGITS_PER_CHUNK[features.device.type] // len(weight))

        chunks = (tensor.split(rows) for tensor in (features, targets[:, None], d_features))
        for x, y, d_x in zip(*chunks, strict=True):
            logits = torch.addmm(low_bias, x, low_weight.T).to(weight.dtype)
            expected = (1 - smoothing) * logits.gather(1, y).sum()
            expected += smoothing * logits.mean(1).sum()
            top = logits.amax(1)
            probabilities = torch.softmax(logits, 1, out=logits)
            # The likeliest token cannot underflow, so it gives the log of the normaliser.
            loss += (top - probabilities.amax(1).log()).sum() - expected
            if needs_gradients:
                d_logits = probabilities.sub_(smoothing / len(weight))
                d_logits.scatter_(1, y, d_logits.gather(1, y) - (1 - smoothing))
                d_bias += d_logits.sum(0)
                d_logits = d_logits.to(x.dtype)
                torch.mm(d_logits, low_weight, out=d_x)
                if x.dtype == weight.dtype:
                    d_weight.addmm_(d_logits.T, x)
                else:
                    d_weight += d_logits.T @ x
        ctx.save_for_backward(d_features, d_weight, d_bias)
        return loss

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient.mul_(d_loss) for gradient in ctx.saved_tensors), None, None, None
