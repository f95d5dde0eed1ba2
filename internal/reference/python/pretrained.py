"""Tiny random checkpoints for nn/hub, with what transformers makes of them, and its results for published models.

It also needs transformers and pillow, and downloads 900 MB.
"""

import json
import string
from collections.abc import Callable
from functools import partial

import tokenizers
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

import reference

FOLDER = reference.ROOT / "nn/hub/testdata"
SIZE = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 12}
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
PROMPTS = ["A swan", "The café's small cats, running!"]
LABELS = torch.tensor([2, 0])
TEXTS = [
    *PROMPTS,
    "",
    " \t\r\n\u00a0\u2003\u3000\u0085x\u2028y",
    "Café cafe\u0301 naïve ÅNGSTRÖM İstanbul ΟΔΟΣ Straße ǅ ﬁn",
    "天鹅 a中b 한국어 ひらがなカタカナ。 𠀀 ไทย हिन्दी مرحبا",
    "don't I'M we'll 'tis $5.99+1=~x_y^2 `q` «a» “b”—c… ¿¡ §€ ½ 2027",
    "🦢 swan🐈cat 👩\u200d👩\u200d👧 ❤\ufe0f 🇫🇷 👍🏽 🫠",
    "a\x00b\x07c\u200bd\u00ade\ufffdf\ue000g\ufeff",
    "a\u061db a\u0898b a\u166db a\u1734b a\u1885b",  # Unicode 8 classed these otherwise
    "a [MASK] b[SEP]c [mask] <|endoftext|>d<|startoftext|> TanGram tangrams",
    "a" * 100 + " " + "a" * 101,
    "the running swans " * 400,
]

Inputs = dict[str, Tensor]


def save_tokens(name: str, folder: str, limit: int) -> Inputs:
    """Saves the ids of TEXTS, and returns the batch of PROMPTS."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    ids = tokenizer(TEXTS, truncation=True, max_length=limit)["input_ids"]
    (FOLDER / f"{name}.json").write_text(json.dumps(dict(zip(TEXTS, ids, strict=True))) + "\n")
    return dict(tokenizer(PROMPTS, padding=True, return_tensors="pt"))


def pixels(folder: str, side: int) -> Tensor:
    """Returns the two images that the Go tests also make, after the model's own processor."""
    images = (torch.arange(2 * side * side * 3) ** 2 % 251).view(2, side, side, 3).to(torch.uint8).numpy()
    kind = transformers.CLIPImageProcessorPil if "clip" in folder else transformers.ViTImageProcessorPil
    values: Tensor = kind.from_pretrained(folder)(list(images), return_tensors="pt")["pixel_values"]
    return values


def tune(model: nn.Module, loss: Callable[[], Tensor]) -> Inputs:
    return reference.descend(model, loss, rate=0.003, weight_decay=0.0, clip=0.0)


def bert_results(name: str, folder: str) -> tuple[Inputs, Inputs]:
    model = transformers.AutoModel.from_pretrained(folder)
    batch = save_tokens(name, folder, model.config.max_position_embeddings)
    states, present = model(**batch).last_hidden_state, batch["attention_mask"][..., None]
    return batch, {"states": states[1], "means": (states * present).sum(1) / present.sum(1)}


def vit_results(folder: str, side: int) -> Inputs:
    model, images = transformers.ViTForImageClassification.from_pretrained(folder), pixels(folder, side)
    return {"logits": model(images).logits, "last_patch": model.vit(images).last_hidden_state[:, -1]}


def tiny_berts() -> None:
    letters = [*string.ascii_letters, *"éß\u0307οδοσς中鹅\u1112\u1161\u11ab"]
    words = "swan heron cat house boat small the cafe Café run ##ning ##ive 🦢 . , ! ' $ “ —"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words.split(), *letters, *(f"##{c}" for c in letters)]
    tokens = list(dict.fromkeys(tokens))
    config = transformers.BertConfig(
        vocab_size=len(tokens) + 1, max_position_embeddings=128, num_labels=3, **SIZE, **NO_DROPOUT
    )
    model, folder = transformers.BertForSequenceClassification(config), FOLDER / "bert"
    reference.jitter(model)
    vectors = model.bert.embeddings.word_embeddings.weight.data
    vectors *= 10  # so that a phrase's meaning rests on its words
    vectors[tokens.index("heron")] = vectors[tokens.index("swan")]  # a synonym, for tests of the vocabulary stage
    model.save_pretrained(folder)
    tokenizer = transformers.BertTokenizer({token: i for i, token in enumerate(tokens)})
    tokenizer.add_tokens(["tangram"])
    tokenizer.save_pretrained(folder)
    batch, results = bert_results("bert", str(folder))
    results |= tune(model, lambda: functional.cross_entropy(model(**batch).logits, LABELS))
    reference.save("nn/hub/bert", results)

    # The files of a cased model, as they were first published.
    folder, weights = FOLDER / "bert-old", model.state_dict()
    config.save_pretrained(folder)
    for old, new in [("LayerNorm.weight", "LayerNorm.gamma"), ("LayerNorm.bias", "LayerNorm.beta")]:
        weights = {name.replace(old, new): value for name, value in weights.items()}
    strided = {name: value.t().contiguous().t() for name, value in weights.items()}
    torch.save(strided | {"bert.embeddings.position_ids": torch.arange(128)[None]}, folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}\n')
    reference.save("nn/hub/bert-old", bert_results("bert-old", str(folder))[1])


def tiny_vit() -> None:
    config = transformers.ViTConfig(image_size=16, patch_size=8, num_labels=3, **SIZE)
    model, folder = transformers.ViTForImageClassification(config), str(FOLDER / "vit")
    reference.jitter(model)
    model.save_pretrained(folder)
    processor = transformers.ViTImageProcessorPil(size=16, image_mean=[0.3, 0.4, 0.5], image_std=[0.2, 0.3, 0.4])
    processor.save_pretrained(folder)
    results, images = vit_results(folder, 16), pixels(folder, 16)
    reference.save("nn/hub/vit", results | tune(model, lambda: functional.cross_entropy(model(images).logits, LABELS)))


def tiny_clip() -> None:
    folder, alphabet = FOLDER / "clip", sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    rules = "a n</w>,a a,aa aa,t h,th e</w>,s w,w a,a n,sw an,sw an</w>,n n,i n,in g</w>,c a,Ã ©</w>,' s</w>,ð Ł"
    merges = [tuple(rule.split()) for rule in rules.split(",")]
    tokens = [*alphabet, *(c + "</w>" for c in alphabet), *map("".join, merges), "<|startoftext|>", "<|endoftext|>"]
    vocabulary = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    words = {"vocab_size": len(vocabulary), "bos_token_id": len(vocabulary) - 2, "eos_token_id": len(vocabulary) - 1}
    config = transformers.CLIPConfig(
        text_config=SIZE | words | {"hidden_size": 6},
        vision_config=SIZE | {"image_size": 16, "patch_size": 8},
        projection_dim=5,
    )
    model = transformers.CLIPModel(config)
    reference.jitter(model)
    model.save_pretrained(folder)
    images = transformers.CLIPImageProcessorPil(size=16, crop_size=16, image_std=[0.2, 0.3, 0.4])
    transformers.CLIPProcessor(images, transformers.CLIPTokenizer(vocabulary, merges)).save_pretrained(folder)
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "merges.txt").write_text("\n".join(["#version: 0.2", *map(" ".join, merges)]) + "\n")

    run = partial(model, **save_tokens("clip", str(folder), 77), pixel_values=pixels(str(folder), 16), return_loss=True)
    results = {"images": run().image_embeds, "texts": run().text_embeds}
    model.logit_scale.requires_grad_(False)  # the temperature is a setting in Gestalt
    reference.save("nn/hub/clip", results | tune(model, lambda: 2 * run().loss))


FOLDER.mkdir(exist_ok=True)
tiny_berts()
tiny_vit()
tiny_clip()
with torch.no_grad():
    for published in ["google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"]:
        short = published.split("/")[1]
        reference.save(f"nn/hub/{short}", bert_results(short, published)[1])
    reference.save("nn/hub/vit-base-patch16-224", vit_results("google/vit-base-patch16-224", 224))
