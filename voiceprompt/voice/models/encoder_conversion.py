"""Turns a BERT sentence encoder's published weights into an int8 CTranslate2 model."""

import json
import shutil
from pathlib import Path

from voiceprompt.voice.models.weights import fill_linear, fill_norm, under


def convert(source: Path, target: Path) -> None:
    from ctranslate2 import specs
    from ctranslate2.specs.common_spec import EmbeddingsMerge
    from safetensors.numpy import load_file

    config = json.loads((source / "config.json").read_bytes())
    weights = load_file(source / "model.safetensors")
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        own = under(weights, f"encoder.layer.{number}")
        attention = layer.self_attention
        fill_linear(attention.linear[0], under(own, "attention.self"), "query", "key", "value")
        fill_linear(attention.linear[1], own, "attention.output.dense")
        fill_norm(attention.layer_norm, own, "attention.output.LayerNorm")
        fill_linear(layer.ffn.linear_0, own, "intermediate.dense")
        fill_linear(layer.ffn.linear_1, own, "output.dense")
        fill_norm(layer.ffn.layer_norm, own, "output.LayerNorm")

    spec = specs.TransformerEncoderModelSpec(encoder)
    vocabulary = json.loads((source / "tokenizer.json").read_bytes())["model"]["vocab"]
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.get))
    spec.config.unk_token, spec.config.layer_norm_epsilon = "[UNK]", config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
