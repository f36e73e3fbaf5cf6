"""Real transformers models, small enough to train in a second."""

import torch
import transformers
from samples import records
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

_SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
_IDS = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
_BART = {
    "d_model": 48,
    "encoder_layers": 2,
    "decoder_layers": 1,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 96,
    "decoder_ffn_dim": 96,
    "max_position_embeddings": 128,
    "init_std": 0.1,
    **_IDS,
}
_STACK = {
    "hidden_size": 48,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 160,
    "initializer_range": 0.1,
}


def _tokenizer(template):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=520,
        special_tokens=list(_SPECIAL.values()),
        show_progress=False,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
    )
    tokenizer.train_from_iterator(
        (r[k] for r in records(200) for k in ("title", "abstract")), trainer
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single=template, special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **_SPECIAL)


def save_base(kind, folder):
    templates = {"t5": "$A </s>", "llama": "<s> $A", "gpt2": "$A"}
    tokenizer = _tokenizer(templates.get(kind, "<s> $A </s>"))
    size, model = len(tokenizer), transformers.AutoModelForSeq2SeqLM
    if kind == "roberta":
        config = transformers.RobertaConfig(vocab_size=size, **_STACK, **_IDS)
        model = transformers.AutoModel
    elif kind == "llama":
        config = transformers.LlamaConfig(vocab_size=size, num_key_value_heads=2, **_STACK, **_IDS)
        model = transformers.AutoModelForCausalLM
    elif kind == "gpt2":
        sizes = {"n_embd": 48, "n_layer": 2, "n_head": 4, "n_positions": 160}
        config = transformers.GPT2Config(vocab_size=size, **sizes, **_IDS)
        model = transformers.AutoModelForCausalLM
    elif kind == "t5":
        config = transformers.T5Config(
            vocab_size=size,
            d_model=48,
            d_kv=12,
            d_ff=96,
            num_layers=1,
            num_heads=4,
            decoder_start_token_id=1,
            pad_token_id=1,
            eos_token_id=2,
        )
    elif kind == "mbart":
        config = transformers.MBartConfig(vocab_size=size, **_BART)
    else:
        config = transformers.BartConfig(vocab_size=size, decoder_start_token_id=2, **_BART)
    torch.manual_seed(0)
    model.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
