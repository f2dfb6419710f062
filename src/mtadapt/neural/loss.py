"""The output layer and cross-entropy as one operation, which never holds all the logits."""

from typing import Any

import torch
from torch import Tensor

# On a CPU a chunk should stay in cache; on a GPU it should fill the device.
_LOGITS_PER_CHUNK = {"cpu": 1 << 21, "cuda": 1 << 27}
_FEWEST_ROWS = 512


def output_loss(
    features: Tensor,  # [token, embedding]
    weight: Tensor,  # [vocabulary, embedding]
    bias: Tensor,
    targets: Tensor,  # [token]
    is_counted: Tensor,  # [token]
    smoothing: float,
) -> Tensor:
    """The summed cross-entropy of the logits `features @ weight.T + bias`.

    Matrix products run in the precision of `features`, and the rest in that of `weight`.
    """
    loss: Tensor = _OutputLoss.apply(
        features, weight, bias, targets, is_counted, smoothing, torch.is_grad_enabled()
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
        loss = weight.new_zeros(())
        d_features = torch.empty_like(features)
        d_weight = torch.zeros_like(weight) if weight.requires_grad else None
        d_bias = torch.zeros_like(bias)
        low_weight, low_bias = weight.to(features.dtype), bias.to(features.dtype)
        rows = max(_FEWEST_ROWS, _LOGITS_PER_CHUNK[features.device.type] // len(weight))
        # One buffer for all chunks, as fresh memory costs a page fault every 4 KB.
        buffer = features.new_empty(min(rows, len(features)), len(weight))

        by_token = features, targets[:, None], is_counted[:, None].to(weight.dtype), d_features
        for x, y, counts, d_x in zip(*(tensor.split(rows) for tensor in by_token), strict=True):
            logits = torch.addmm(low_bias, x, low_weight.T, out=buffer[: len(x)]).to(weight.dtype)
            expected = logits.gather(1, y).lerp_(logits.mean(1, keepdim=True), smoothing)
            top = logits.amax(1, keepdim=True)
            probabilities = torch.softmax(logits, 1, out=logits)
            # The likeliest token cannot underflow, so it gives the log of the normaliser.
            log_normaliser = top - probabilities.amax(1, keepdim=True).log()
            loss += ((log_normaliser - expected) * counts).sum()
            if needs_gradients:
                d_logits = probabilities.sub_(smoothing / len(weight))
                d_logits.scatter_(1, y, d_logits.gather(1, y) - (1 - smoothing))
                d_bias.addmv_(d_logits.T, counts[:, 0])
                d_logits, counts = d_logits.to(x.dtype), counts.to(x.dtype)
                torch.mm(d_logits, low_weight, out=d_x).mul_(counts)
                if d_weight is None:
                    continue
                if x.dtype == weight.dtype:
                    d_weight.addmm_(d_logits.T, x * counts)
                else:
                    d_weight += d_logits.T @ (x * counts)
        ctx.save_for_backward(d_features, d_weight, d_bias)
        return loss

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        gradients = (None if d is None else d.mul_(d_loss) for d in ctx.saved_tensors)
        return *gradients, None, None, None, None
