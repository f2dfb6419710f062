"""A Transformers encoder-decoder, made to look like our own network to the trainer."""

import math
import re
from collections import defaultdict
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mtadapt.models.neural.loss import output_loss
from mtadapt.models.neural.trainable import Trainable
from mtadapt.models.pretrained.tokeniser import ID_SHIFT
from mtadapt.text.subwords import END, PAD

_EMBEDDINGS = re.compile(r"shared|embed_|lm_head")
_LEAST_SCALE, _SCALE_STEP = 1e-3, 1.5


class PretrainedNetwork(Trainable):
    ids: Tensor

    def __init__(self, inner: Any) -> None:
        super().__init__()
        self.inner = inner.eval()
        # Besides saving time, this keeps Marian's start token at the zero that CTranslate2 assumes.
        for name, weights in inner.named_parameters(remove_duplicate=False):
            weights.requires_grad_(not _EMBEDDINGS.search(name))
        ids = torch.arange(-ID_SHIFT, inner.config.vocab_size)
        ids[PAD], ids[END] = inner.config.pad_token_id, inner.config.eos_token_id
        self.register_buffer("ids", ids, persistent=False)

    def train(self, mode: bool = True) -> "PretrainedNetwork":
        """Dropout stays off: a pass or two cannot overfit, and on a CPU it is slow."""
        return self

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        features: list[Tensor] = []

        def intercept(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
            features.extend(inputs)
            return inputs[0][:, :0]  # The loss applies the output layer, and skips padding.

        start = self.inner.config.decoder_start_token_id
        with self.inner.lm_head.register_forward_pre_hook(intercept):
            self.inner(
                input_ids=self.ids[source],
                attention_mask=source != PAD,
                decoder_input_ids=F.pad(self.ids[target[:, :-1]], (1, 0), value=start),
                use_cache=False,
            )
        return features[0]

    def loss(self, features: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        weight = self.inner.lm_head.weight
        bias = getattr(self.inner, "final_logits_bias", weight.new_zeros(len(weight))).flatten()
        return output_loss(features, weight, bias, self.ids[targets], targets != PAD, smoothing)

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        """Steps are relative to each tensor's size, so one learning rate suits any model.

        The optimiser steps each group alone, so tensors of nearly one size share a group.
        """
        groups = defaultdict(list)
        for weights in self.parameters():
            if weights.requires_grad:
                size = max(_LEAST_SCALE, float(weights.detach().square().mean().sqrt()))
                groups[round(math.log(size, _SCALE_STEP))].append(weights)
        return [(group, _SCALE_STEP**power) for power, group in groups.items()]
