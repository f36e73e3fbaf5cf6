"""The news model against the first sentence.

python benchmarks/news.py CORPORA/wikinews REPORT_DIR
"""

import json
import sys
from pathlib import Path

from measuring import finish, target, titlewright

corpus, report = map(Path, sys.argv[1:])
print(titlewright("evaluate", corpus, "-m", "lead", "news", "--no-bertscore", "-o", report).output)
_, news = json.loads((report / "report.json").read_bytes())["systems"]
target("ROUGE-1", 100 * news["scores"]["rouge1"]["mean"], least=46)
target("least gain on lead, at 95%", 100 * news["against_baseline"]["rouge1"]["low"], least=0)
finish()
