"""The settings of each stage. A rule receives one of these, and reruns when it changes."""

from types import MappingProxyType
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from mtadapt.config.section import Section

Selector = Literal["centroid", "classifier", "moore-lewis", "random"]
Fraction = Annotated[float, Field(ge=0, lt=1)]


class CleaningSettings(Section):
    """What is dropped from training text. Dev and test sets are not held to these limits."""

    max_words: PositiveInt = 80
    """The most words in a line. Where fewer than one character in 16 is a space, twelve bytes
    count as a word."""
    max_length_ratio: Annotated[float, Field(gt=1)] = 2.5
    """The most that one side may outgrow the other, beyond the corpus's own median ratio. Sides
    are measured in bytes, with 10 added to each."""
    check_languages: bool = True
    """Stop if a file is clearly not in the language that it is given for."""


class SubwordSettings(Section):
    """Byte-pair encoding, learned on the general corpus."""

    merges: PositiveInt = 8000
    """The number of merge operations."""
    fold_case: bool = True
    """Write `Order` and `ORDER` as a case mark and `order`, so that they share what is learned."""
    target: Literal["joint", "separate", "characters"] = "joint"
    """The target's vocabulary: the source's (`joint`), its own subwords (`separate`), or its 300
    commonest `characters`."""


class NetworkSettings(Section):
    """The recurrent encoder-decoder with additive attention."""

    cell: Literal["lstm", "gru"] = "lstm"
    """The recurrent unit of the encoder and the decoder."""
    decoder_layers: PositiveInt = 1
    """The depth of the decoder."""
    embedding_size: PositiveInt = 256
    """The width of the embeddings and of the output layer."""
    encoder_size: PositiveInt = 128
    """The width of each direction of the encoder."""
    decoder_size: PositiveInt = 256
    """The width of the decoder."""
    attention_size: PositiveInt = 128
    """The width of the attention scorer."""
    attention_sees_previous: bool = False
    """Show the scorer the previous target embedding, as well as the decoder's state."""
    tie_embeddings: bool = True
    """Use the output weights as target embeddings, and with a joint vocabulary as source ones."""
    lexical_shortcut: bool = True
    """Show the output layer the attended source embeddings, which teaches it to copy."""
    noise: NonNegativeFloat = 0.01
    """The standard deviation of the Gaussian noise on activations in training."""
    dropout: Fraction = 0.1
    """The share of embedding and output activations dropped in training."""


class TrainingSettings(Section):
    """How the general models are trained."""

    optimiser: Literal["adam", "sgd"] = "adam"
    """The update rule. Every run starts it afresh."""
    learning_rate: PositiveFloat = 0.005
    """The peak step size."""
    schedule: Literal["triangle", "constant"] = "triangle"
    """`triangle` rises over the first tenth of the updates, then falls to zero."""
    epochs: PositiveInt = 8
    """The most passes over the data."""
    batch_tokens: PositiveInt = 1000
    """The most tokens on either side of a batch, padding included."""
    clip_norm: PositiveFloat = 1.0
    """The limit on the gradient's L2 norm."""
    label_smoothing: Fraction = 0.1
    """The share of each target's probability that is spread over the vocabulary."""
    validate_every: PositiveInt = 5000
    """Updates between measurements of dev loss. It is also measured after every epoch."""
    patience: PositiveInt = 5
    """Stop after this many measurements in a row with no new best. The best weights are kept."""
    cuda_graphs: bool = False
    """Pad batches to fixed shapes and replay updates as CUDA graphs. Not yet run on a GPU."""


class FineTuningSettings(TrainingSettings):
    """How a general model is fine-tuned on synthetic pairs."""

    learning_rate: PositiveFloat = 0.0003
    """The peak step size. For a pretrained model, it is relative to the size of the weights."""
    epochs: PositiveInt = 2
    """The most passes over the data."""
    parent_share: Fraction = 0.0
    """The share of the starting weights in the result. More forgets less and adapts less."""


class EnsembleSettings(Section):
    """The general models. The first is `nmt`; together they are `ensemble`."""

    members: PositiveInt = 2
    """How many models to train."""
    seed: NonNegativeInt = 1
    """The first model's random seed. The others count up from it."""


class PhraseSettings(Section):
    """The `phrase` system."""

    enabled: bool = True
    """Whether to build it. The teachers of `adapted` do not depend on it."""
    max_words: PositiveInt = 5_000_000
    """A corpus with more source words is thinned evenly, as it is all held in memory."""


class HardwareSettings(Section):
    """What jobs ask for. Changing these reruns nothing."""

    gpus: NonNegativeInt = 1
    """GPUs for training one model, if the machine has so many. With 0, no job uses a GPU."""


class SelectionSettings(Section):
    """The pool text that the paper's method learns from."""

    method: Selector = "centroid"
    """`centroid` is the paper's rule. The others are `classifier`, `moore-lewis` and `random`."""
    guide: Literal["sample", "test"] = "sample"
    """The domain text that all selection looks at. The paper used `test`, the test source."""
    max_lines: PositiveInt = 20000
    """Of the pool lines that the method accepts, keep at most this many, best first."""


class AdaptedTrainingSettings(FineTuningSettings):
    """How the `adapted` systems are trained."""

    learning_rate: PositiveFloat = 0.002
    """The peak step size. For a pretrained model, it is relative to the size of the weights."""
    epochs: PositiveInt = 2
    """The most passes over the data."""
    parent_share: Fraction = 0.25
    """The share of the starting weights in the result. More forgets less and adapts less."""


class AdaptationSettings(Section):
    """The recipe of the `adapted` system."""

    method: Selector = "classifier"
    """How to select from the pool of each language, as in `selection`."""
    max_lines: PositiveInt = 25000
    """The most lines to select in each language. A pool of no more than this is used whole."""
    rounds: PositiveInt = 2
    """Teachers built in turn, in alternate directions. Each learns from the one before. A
    pretrained model has one teacher at most."""
    beam_size: PositiveInt = 1
    """The beam with which a pretrained model writes training text."""
    training: AdaptedTrainingSettings = AdaptedTrainingSettings()

    removed_keys = MappingProxyType(
        {"back_translator": "a phrase-based teacher or `general.reverse_model` back-translates"}
    )


class SearchSettings(Section):
    """Beam search. A stored model carries these as its defaults."""

    beam_size: PositiveInt = 6
    """Hypotheses kept for each sentence."""
    length_penalty: NonNegativeFloat = 1.0
    """Finished hypotheses are ranked by log probability over length to this power."""
    length_limit: PositiveFloat = 3.0
    """The most output subwords for each source subword, before `length_slack` is added. A
    character-level decoder counts characters on both sides."""
    length_slack: NonNegativeInt = 10
    """Subwords allowed beyond that, which keeps short lines from being cut."""


class DecodingSettings(SearchSettings):
    """Beam search. The limit is for `nmt+limit` and the `adapted` systems; the others, and
    all that come from a pretrained model, stop at three times the source's length plus ten."""

    length_limit: PositiveFloat = 1.5
    """The most output subwords for each source subword, before `length_slack` is added. A
    character-level decoder counts characters on both sides."""
    length_slack: NonNegativeInt = 4
    """Subwords allowed beyond that, which keeps short lines from being cut."""


class EvaluationSettings(Section):
    """Scoring."""

    synonyms: str | None = None
    """A MyThes thesaurus (`.dat`), Open Multilingual Wordnet table or WordNet data file in the
    target language. It adds METEOR's synonym stage."""
