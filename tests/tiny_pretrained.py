"""Tiny random models, laid out as the Transformers docs describe the published ones."""

import io
import json

import sentencepiece
import tokenizers
import torch
import transformers
from conftest import COMMON, HOME, SHOP, toy_pairs

PAIRS = toy_pairs(1500, COMMON | HOME | SHOP, 7)
SIZES = {
    f"{part}_{key}": size
    for part in ("encoder", "decoder")
    for key, size in {"layers": 1, "attention_heads": 4, "ffn_dim": 64}.items()
}
FAIRSEQ_TOKENS = ["<s>", "<pad>", "</s>", "<unk>"]


def pieces_of(lines, **options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=60,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        minloglevel=2,
        **options,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def write_marian(folder, languages=("en", "es"), targets=()):
    """As in OPUS-MT: a segmenter for each language and one vocabulary, in which `</s>` comes
    first. `<pad>` comes last, has a zero embedding, and starts the decoder."""
    folder.mkdir()
    tokens = ["</s>", "<unk>", *targets]
    for name, language in zip(("source", "target"), languages, strict=True):
        pieces = pieces_of(
            ["'", *(pair[language == "es"] for pair in PAIRS)], character_coverage=1.0
        )
        (folder / f"{name}.spm").write_bytes(pieces.serialized_model_proto())
        tokens += map(pieces.id_to_piece, range(3, len(pieces)))
    ids = {token: id_ for id_, token in enumerate(dict.fromkeys([*tokens, "<pad>"]))}
    (folder / "vocab.json").write_text(json.dumps(ids))
    files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    tokeniser = transformers.MarianTokenizer(
        *files, source_lang=languages[0], target_lang=languages[1]
    )
    tokeniser.save_pretrained(folder)

    config = transformers.MarianConfig(
        vocab_size=len(ids),
        d_model=64,
        activation_function="swish",
        scale_embedding=True,
        max_position_embeddings=512,
        init_std=0.1,
        pad_token_id=ids["<pad>"],
        decoder_start_token_id=ids["<pad>"],
        eos_token_id=0,
        forced_eos_token_id=0,
        **SIZES,
    )
    torch.manual_seed(0)
    model = transformers.MarianMTModel(config)
    model.final_logits_bias.normal_(std=0.1)
    model.save_pretrained(folder)
    return folder


def write_t5(folder):
    folder.mkdir()
    lines = ["en to es: ", *(line for pair in PAIRS for line in pair)]
    pieces = pieces_of(lines, pad_id=0, eos_id=1, unk_id=2, bos_id=-1, character_coverage=1.0)
    scored = [(pieces.id_to_piece(id_), pieces.get_score(id_)) for id_ in range(len(pieces))]
    transformers.T5Tokenizer(vocab=scored, extra_ids=0).save_pretrained(folder)
    config = transformers.T5Config(
        vocab_size=len(scored),
        d_model=64,
        d_kv=16,
        d_ff=64,
        num_layers=1,
        num_heads=4,
        decoder_start_token_id=0,
        task_specific_params={"translation_en_to_es": {"prefix": "en to es: "}},
    )
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder


def write_nllb(folder):
    """Byte pairs in fairseq's order, then a token such as `spa_Latn` for each language."""
    segmenter = tokenizers.SentencePieceBPETokenizer()
    lines = (line for pair in PAIRS for line in pair)
    segmenter.train_from_iterator(lines, 110, special_tokens=FAIRSEQ_TOKENS, show_progress=False)
    learnt = json.loads(segmenter.to_str())["model"]
    tokeniser = transformers.NllbTokenizer(learnt["vocab"], list(map(tuple, learnt["merges"])))
    return write_multilingual(folder, tokeniser, transformers.M2M100Config, len(tokeniser) + 2)


def write_m2m(folder):
    """SentencePiece with a vocabulary, then tokens such as `__es__`, and eight that are unused."""
    folder.mkdir()
    pieces = pieces_of(line for pair in PAIRS for line in pair)
    (folder / "sentencepiece.bpe.model").write_bytes(pieces.serialized_model_proto())
    tokens = [*FAIRSEQ_TOKENS, *map(pieces.id_to_piece, range(3, len(pieces)))]
    (folder / "vocab.json").write_text(json.dumps({t: id_ for id_, t in enumerate(tokens)}))
    files = (str(folder / name) for name in ("vocab.json", "sentencepiece.bpe.model"))
    tokeniser = transformers.M2M100Tokenizer(*files)
    return write_multilingual(folder, tokeniser, transformers.M2M100Config, len(tokens) + 108)


def write_mbart(folder):
    """Unigram pieces, then tokens such as `es_XX`."""
    pieces = pieces_of(line for pair in PAIRS for line in pair)
    scored = [(pieces.id_to_piece(id_), pieces.get_score(id_)) for id_ in range(len(pieces))]
    tokeniser = transformers.MBart50Tokenizer(vocab=scored)
    return write_multilingual(folder, tokeniser, transformers.MBartConfig, len(tokeniser))


def write_multilingual(folder, tokeniser, config_class, vocabulary):
    tokeniser.save_pretrained(folder)
    config = config_class(
        vocab_size=vocabulary,
        d_model=64,
        scale_embedding=True,
        init_std=0.1,
        decoder_start_token_id=2,
        encoder_layerdrop=0.0,
        decoder_layerdrop=0.0,
        **SIZES,
    )
    torch.manual_seed(0)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return folder
