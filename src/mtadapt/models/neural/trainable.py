"""What training needs of a network, whether it is our own or a pretrained one."""

from abc import ABC, abstractmethod

from torch import Tensor, nn


class Trainable(nn.Module, ABC):
    @abstractmethod
    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """The features [B, T, size] from which the output layer predicts `target` [B, T]."""

    @abstractmethod
    def loss(self, features: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        """The summed cross-entropy of features [token, size]. Padding counts for nothing."""

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        """What to train, and the factor on the learning rate for each group."""
        return [(list(self.parameters()), 1.0)]
