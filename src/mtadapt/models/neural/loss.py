"""The output layer and cross-entropy as one operation, which never holds all the logits."""

from typing import Any

import torch
from torch import Tensor

# On a CPU a chunk should stay in cache; on a GPU it should fill the device.
_LOGITS_PER_CHUNK = {"cpu": 1 << 21, "cuda": 1 << 27}
_FEWEST_ROWS = 512
_LEAST = torch.finfo().tiny  # A probability that underflows must not pass for divergence.


def output_loss(
    features: Tensor,  # [token, embedding]
    weight: Tensor,  # [vocabulary, embedding]
    bias: Tensor,
    targets: Tensor,  # [token]
    is_counted: Tensor,  # [token]
    smoothing: float,
) -> Tensor:
    """The summed cross-entropy of the logits `features @ weight.T + bias`.

    It is in the precision of `weight`, and the logits are in that of `features`.
    """
    layer = weight.to(features.dtype), bias.to(features.dtype)
    loss: Tensor = _OutputLoss.apply(
        features, *layer, targets, is_counted.to(weight.dtype), smoothing, torch.is_grad_enabled()
    )
    return loss


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,
        weight: Tensor,
        bias: Tensor,
        targets: Tensor,
        is_counted: Tensor,
        smoothing: float,
        needs_gradients: bool,
    ) -> Tensor:
        loss = is_counted.new_zeros(())
        d_features, d_bias = torch.empty_like(features), torch.zeros_like(bias)
        d_weight = torch.zeros_like(weight) if weight.requires_grad else None
        rows = max(_FEWEST_ROWS, _LOGITS_PER_CHUNK[features.device.type] // len(weight))
        # One buffer for all chunks, as fresh memory costs a page fault every 4 KB.
        buffer = features.new_empty(min(rows, len(features)), len(weight))

        by_token = features, targets[:, None], is_counted[:, None], d_features
        for x, y, counts, d_x in zip(*(tensor.split(rows) for tensor in by_token), strict=True):
            logits = torch.addmm(bias, x, weight.T, out=buffer[: len(x)])
            mean = logits.sum(1, keepdim=True) / len(weight)  # In bf16, `mean` makes a copy.
            lead = logits.gather(1, y).to(loss.dtype) - mean
            probabilities = torch.softmax(logits, 1, out=logits)
            right = probabilities.gather(1, y).to(loss.dtype)
            loss += ((smoothing * lead - right.clamp_min(_LEAST).log()) * counts).sum()
            if needs_gradients:
                uniform, counts = smoothing / len(weight), counts.to(x.dtype)
                d_logits = probabilities.sub_(uniform)
                d_logits.scatter_(1, y, (right - uniform - (1 - smoothing)).to(x.dtype))
                torch.mm(d_logits, weight, out=d_x).mul_(counts)
                d_bias[None].addmm_(counts.T, d_logits)
                if d_weight is not None:
                    d_weight.addmm_(d_logits.T, x * counts)
        ctx.save_for_backward(d_features, d_weight, d_bias)
        return loss

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        gradients = (None if d is None else d.mul_(d_loss) for d in ctx.saved_tensors)
        return *gradients, None, None, None, None
