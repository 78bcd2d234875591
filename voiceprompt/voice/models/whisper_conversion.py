"""Turns Whisper's published weights into an int8 CTranslate2 model, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

from voiceprompt.voice.models.weights import Weights, fill_linear, fill_norm, under


def convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    config = json.loads((source / "config.json").read_bytes())
    weights = load_file(source / "model.safetensors")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_encoder(spec.encoder, under(weights, "model.encoder"))
    _fill_decoder(spec.decoder, under(weights, "model.decoder"))

    tokens = _vocabulary(source / "tokenizer.json", config["vocab_size"])
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.lang_ids = list(range(tokens.index("<|en|>"), tokens.index("<|translate|>")))
    spec.config.alignment_heads = [(config["decoder_layers"] - 1, 0)]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _vocabulary(tokenizer_file: Path, size: int) -> list[str]:
    tokenizer = json.loads(tokenizer_file.read_bytes())
    by_id = {id_: token for token, id_ in tokenizer["model"]["vocab"].items()}
    by_id |= {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(size - len(by_id))]
    return [by_id[id_] for id_ in sorted(by_id)] + timestamps


def _fill_encoder(spec: Any, weights: Weights) -> None:
    fill_linear(spec.conv1, weights, "conv1")
    fill_linear(spec.conv2, weights, "conv2")
    _fill_stack(spec, weights)


def _fill_decoder(spec: Any, weights: Weights) -> None:
    spec.embeddings.weight = spec.projection.weight = weights["embed_tokens.weight"]
    _fill_stack(spec, weights)
    for number, layer in enumerate(spec.layer):
        own = under(weights, f"layers.{number}")
        cross = under(own, "encoder_attn")
        fill_linear(layer.attention.linear[0], cross, "q_proj")
        fill_linear(layer.attention.linear[1], cross, "k_proj", "v_proj")
        fill_linear(layer.attention.linear[2], cross, "out_proj")
        fill_norm(layer.attention.layer_norm, own, "encoder_attn_layer_norm")


def _fill_stack(spec: Any, weights: Weights) -> None:
    spec.position_encodings.encodings = weights["embed_positions.weight"]
    fill_norm(spec.layer_norm, weights, "layer_norm")
    for number, layer in enumerate(spec.layer):
        own = under(weights, f"layers.{number}")
        attention = under(own, "self_attn")
        fill_linear(layer.self_attention.linear[0], attention, "q_proj", "k_proj", "v_proj")
        fill_linear(layer.self_attention.linear[1], attention, "out_proj")
        fill_norm(layer.self_attention.layer_norm, own, "self_attn_layer_norm")
        fill_linear(layer.ffn.linear_0, own, "fc1")
        fill_linear(layer.ffn.linear_1, own, "fc2")
        fill_norm(layer.ffn.layer_norm, own, "final_layer_norm")
