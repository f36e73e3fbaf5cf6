"""The way from a document to its titles.

    Document → prepare → plan → generate → expand → check → rank → diversify → style → Result

`prepare` is quick, and runs as documents are read. `titles_for` has every other stage, in order.
Batches and threads wrap these two from outside, in `runner.py`.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from titlewright.checks.limits import within_usual_length
from titlewright.generators.base import Brief, Passage, Pool
from titlewright.generators.extracts import extracts
from titlewright.options import Options
from titlewright.pipeline.catalogue import Model
from titlewright.pipeline.checking import Refusals, check, check_constraints, why_none
from titlewright.pipeline.expansion import expand
from titlewright.pipeline.styling import style
from titlewright.pipeline.suitability import suitable
from titlewright.pipeline.tasks import Task
from titlewright.records import Candidate, Document, Result, Suggestion
from titlewright.reranking.scorers import rank
from titlewright.reranking.variety import diversify
from titlewright.text.cleaning import one_line
from titlewright.text.kinds import kind_of
from titlewright.text.screening import language_note, refusal, source_of

Generate = Callable[[Brief], Pool]


def prepare(document: Document, model: Model, options: Options) -> Task | Result:
    """The document's source and the passage to read, or a result that says why it gets no title."""
    if refused := refusal(document):
        return refused
    source = source_of(document, model.language, options.asked)
    note = language_note(source.text, model.language)
    notes = (*document.notes, *filter(None, [note]))
    if note and not options.raw:
        return Result(id=document.id, status="skipped", notes=list(notes))
    if model.arranger(options):  # It chooses the passage, which is slow work for a batch.
        return Task(document.id, notes, source, Passage(""))
    passage = model.generator.read(source.text)
    source = replace(source, read=passage.text)
    notes += passage.notes
    if options.fast and model.word_model:
        passage = model.generator.condense(source.head, model.word_model.probabilities(source.head))
    return Task(document.id, notes, source, passage)


def titles_for(task: Task, model: Model, options: Options, generate: Generate) -> Result:
    source, refusals = task.source, Refusals()
    criteria = within_usual_length(source, replace(model.checker.criteria, options=options))
    name = source.head.name if model.offers_names else None
    probabilities = criteria.word_model.content_probabilities(source)
    pools: list[Pool] = []
    ranked: list[Pool] = []
    chosen: Pool = []

    def sound(pool: Pool) -> Pool:
        """The pool's titles that may be offered, best first."""
        candidates = expand(source, pool, criteria.options, name, criteria.lexicon)
        candidates = check(source, candidates, criteria, refusals)
        candidates = suitable(source, candidates, probabilities, options, refusals)
        return rank(source, candidates, model.scorer, pools[0])

    for brief in model.generator.plan(source, task.passage, options, pools):
        if chosen and brief.is_last_resort:
            break
        pools.append(generate(brief))
        ranked.append(sound(pools[-1]))
        chosen = diversify(list(chain(*ranked)), options.n, name, source)
        # One pool's titles are much alike, so several suggestions need a second.
        if len(chosen) == options.n and (options.n == 1 or any(ranked[:-1])):
            break
    chosen = chosen or sound(extracts(source, options))[:1]

    case = options.case or model.generator.case
    chosen = [replace(c, title=style(source, c.title, case, options)) for c in chosen]
    fits = model.checker.scores(source, [candidate.title for candidate in chosen])
    return _result(task, model, options, list(zip(chosen, fits, strict=True)), refusals)


def raw_titles_for(task: Task, model: Model, options: Options, generate: Generate) -> Result:
    """The same way with fewer stages, for `--raw` and the baselines."""
    pools: list[Pool] = []
    refusals, chosen = Refusals(), []
    for brief in model.generator.plan(task.source, task.passage, options, pools):
        pools.append(generate(brief))
        candidates = (replace(c, title=one_line(c.title)) for c in pools[-1])
        if chosen := check_constraints(task.source, candidates, options, refusals)[: options.n]:
            break
    if case := options.case:
        chosen = [replace(c, title=style(task.source, c.title, case, options)) for c in chosen]
    return _result(task, model, options, [(candidate, None) for candidate in chosen], refusals)


def _result(
    task: Task,
    model: Model,
    options: Options,
    chosen: list[tuple[Candidate, float | None]],
    refusals: Refusals,
) -> Result:
    if not chosen:
        return Result(id=task.id, status="failed", notes=[*task.notes, why_none(refusals)])
    explain, language = model.generator.explain, task.source.language
    suggestions = [
        Suggestion(
            title=candidate.title,
            score=round(candidate.score, 4),
            warnings=list(candidate.warnings),
            fit=fit,
            kind="short" if options.style == "short" else kind_of(candidate.title, language),
            explanation=explain(task.passage, candidate.title) if options.explain else None,
        )
        for candidate, fit in chosen
    ]
    sentences = task.sentences if options.explain else None
    return Result(
        id=task.id,
        status="ok",
        suggestions=suggestions,
        notes=list(task.notes),
        sentences=sentences,
    )
