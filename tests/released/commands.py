"""The commands that wrote `stored.zip`, and that must go on with what it holds."""

from samples import records

TEXT = records(1, seed=7)[0]["abstract"]
CHECKPOINT = "train generator corpus --base tiny/bart --rank 2 --save-every 0".split()
RANKER = "train ranker corpus --base adapter --workers 1".split()
ORDERED = (
    "train ordered corpus --base tiny/bart --encoder tiny/roberta --embedder tiny/roberta "
    "--sentences 3 --limit 16 --work work"
).split()
BATCHES = {
    "built-in": "batch library.jsonl -m lead:words=4 --fill-missing --text-column abstract".split(),
    "own": "batch library.jsonl -m ranked --selector ordered-model -n 2 --avoid plots".split(),
}
