"""An encoder in PyTorch and in ONNX Runtime, with tokens ready made."""

import os
from collections.abc import Callable
from pathlib import Path

import onnxruntime
import torch
from huggingface_hub import snapshot_download
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from harness import seconds

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
MOST_TOKENS = 128

Batch = tuple[Tensor, Tensor]
Score = Callable[[Tensor, Tensor], Tensor]


class Classifier(nn.Module):
    """Keeps only `words` of the word table, which spares the export a gigabyte."""

    def __init__(self, folder: str, words: Tensor, **config: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(folder, add_pooling_layer=False, **config)
        table = self.encoder.get_input_embeddings().weight.detach()[words]
        self.words = nn.Embedding(len(words), table.shape[1], sparse=True, _weight=table)
        self.encoder.set_input_embeddings(self.words)
        self.head = nn.Linear(table.shape[1], 1)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states = self.encoder(tokens, mask).last_hidden_state
        margins: Tensor = self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return margins[:, 0].float()


def download(name: str) -> str:
    return str(snapshot_download(name, allow_patterns=FILES))


def tokenize(folder: str, posts: list[str]) -> list[Tensor]:
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return [torch.tensor(encoded.ids) for encoded in tokenizer.encode_batch(posts)]


def words_of(texts: list[Tensor]) -> Tensor:
    """The first rows keep their numbers, since RoBERTa finds positions by the padding's."""
    return torch.as_tensor(torch.unique(torch.cat([torch.arange(4), *texts])))


def padded(texts: list[Tensor], words: Tensor) -> Batch:
    texts = [torch.searchsorted(words, text) for text in texts]
    masks = [torch.ones_like(text) for text in texts]
    return pad_sequence(texts, batch_first=True), pad_sequence(masks, batch_first=True)


def runtimes(model: Classifier, example: Batch, scratch: Path) -> dict[str, Score]:
    paths = {kind: scratch / f"{kind}.onnx" for kind in ("f32", "int8")}
    axes = {name: {0: "texts", 1: "length"} for name in ("tokens", "mask")}
    torch.onnx.export(
        model, example, paths["f32"], input_names=list(axes), dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(paths["f32"], paths["int8"], op_types_to_quantize=["MatMul"])

    def load(path: Path) -> Score:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = len(os.sched_getaffinity(0))
        session = onnxruntime.InferenceSession(path, options)
        return lambda tokens, mask: torch.from_numpy(
            session.run(None, {"tokens": tokens.numpy(), "mask": mask.numpy()})[0]
        )

    return {f"ONNX Runtime {kind}": load(path) for kind, path in paths.items()}


def timed(score: Score, batches: list[Batch]) -> tuple[float, Tensor]:
    margins: list[Tensor] = []
    with torch.inference_mode():
        score(*batches[-1])
        took = seconds(lambda: margins.extend(score(*batch) for batch in batches))
    return took, torch.cat(margins)
