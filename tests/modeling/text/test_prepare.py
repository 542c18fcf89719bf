import json
import subprocess
import sys
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest

from modeling import Corpus, ModelingError, store
from modeling.document import Document
from modeling.text import Preparation, chunks, lexicon, phrases, prepare, scan
from modeling.text.suggestions import suggest

FILLER = [f"word{number}" for number in range(1500)]


def planted(*extras, documents=200, seed=0):
    """Texts of random words, each with about half of the extras dropped in somewhere."""
    random, texts = np.random.default_rng(seed), []
    for _ in range(documents):
        words = [*random.choice(FILLER, 60), *(extra for extra in extras if random.random() < 0.4)]
        texts.append(" ".join(random.permutation(words)))
    return texts


def prepared(texts, **settings):
    return prepare(map(Document, texts), Preparation(language="en", **settings))


def test_every_document_has_a_row_with_its_fields():
    corpus = prepare(
        [
            Document("Wheat and wheat.", date="1790-01", authors=("Ada", "Bo"), metadata={"kind": "farm"}),
            Document(""),
            Document("The barley", passage=1),
            Document("of the", passage=2),
            Document("oats", passage=1, metadata={"kind": "mill"}),
        ],
        Preparation(language="en"),
    )
    assert corpus.vocabulary == ["barley", "oats", "wheat"]
    assert corpus.counts.toarray().tolist() == [[0, 0, 2], [0, 0, 0], [1, 0, 0], [0, 0, 0], [0, 1, 0]]
    assert corpus.tokens.tolist() == [2, 2, 0, 1]
    assert corpus.sources.tolist() == [0, 1, 2, 2, 4]
    assert corpus.dates.tolist() == [17900100, 0, 0, 0, 0]
    assert corpus.authors.values == ["Ada", "Bo"]
    assert corpus.metadata["kind"].members.nonzero()[0].tolist() == [0, 4]


@pytest.mark.parametrize("texts", [[""], ["", "12 ..."], ["of the"] * 30])
def test_texts_without_words_make_empty_rows(texts):
    corpus = prepared(texts)
    assert corpus.counts.shape == (len(texts), 0)
    assert corpus.count(["new words"]).shape == (1, 0)


def test_no_documents_is_an_error():
    with pytest.raises(ModelingError, match="no documents"):
        prepared([])


def test_counts_stand_in_for_text():
    documents = [Document("ignored", counts={"Wheat": 2, "wheat,": 1, "the": 9, "1990": 1}), Document("", counts={})]
    corpus = prepare(documents, Preparation(language="en"))
    assert (corpus.vocabulary, corpus.counts.toarray().tolist(), corpus.tokens) == (["wheat"], [[3], [0]], None)
    with pytest.raises(ModelingError, match="Document 1 has"):
        prepare([Document("", counts={"wheat": 10**12})], Preparation(language="en"))


def test_texts_and_counts_may_be_mixed():
    documents = [Document("oats"), Document("", counts={"rye": 2}), Document("", counts={}), Document("rye oats")]
    assert prepare(documents, Preparation(language="en")).counts.toarray().tolist() == [[1, 0], [0, 2], [0, 0], [1, 1]]


def test_phrases_are_joined_but_not_across_punctuation():
    texts = planted("United States", "Secretary of the Treasury", "New York City", "salt, pepper", "north\n\nsouth")
    corpus = prepared(texts)
    found = {word for word in corpus.vocabulary if " " in word}
    assert found == {"united states", "secretary of the treasury", "new york city"}
    text = "The Secretary of the\nTreasury left the UNITED  STATES."
    assert [text[a:b] for a, b, _ in corpus.locate(text)] == ["Secretary of the\nTreasury", "UNITED  STATES"]
    assert not any(" " in word for word in prepared(texts, phrases=False).vocabulary)


def test_text_written_out_from_counts_has_no_phrases():
    texts = planted("United States", "oats, oats, rye", "wheat wheat", "wheat")
    assert "united states" in prepared(texts).vocabulary
    bags = [" ".join(sorted(text.replace(",", "").lower().split())) for text in texts]
    assert not any(" " in word for word in prepared(bags).vocabulary)


def test_a_vocabulary_that_its_owner_chose_is_kept_whole():
    rows = [{"report": 1, f"only{row}": 1, **Counter(text.split())} for row, text in enumerate(planted())]
    rows[0] |= {"said": 1, "x": 1, "1990": 1}
    documents, english = [Document("", counts=row) for row in rows], Preparation(language="en")
    assert set(prepare(documents, english).vocabulary) == set().union(*rows)
    assert "only7" not in prepare(documents, Preparation(language="en", min_documents=2)).vocabulary
    raw = prepare([Document("", counts=row | {"the": 30}) for row in rows], english)
    assert not {"the", "said", "report", "only7"} & set(raw.vocabulary)


def test_phrase_scores_are_gensims():
    from gensim.models import Phrases

    texts = planted("civil war", "cold war", "war", "civil", "free trade")
    oracle = Phrases([text.split() for text in texts], phrases.FEWEST, phrases.THRESHOLD, delimiter=" ", scoring="npmi")
    ours = {phrase.text: phrase.score for phrase in prepared(texts).lexicon.phrases[0]}
    assert len(ours) == 3
    assert ours == pytest.approx(oracle.export_phrases())


def test_the_lists_drop_and_keep_words_and_phrases():
    texts = [*planted("United States", "states", "last year"), "Those who met the bank of england, a unicorn."]
    corpus = prepared(texts, stop_words=["States", "last year"], keep_words=["who", "unicorn", "Bank of England"])
    assert {"united states", "who", "unicorn", "bank of england"} <= set(corpus.vocabulary)
    assert set(corpus.account.dropped["listed"].examples) == {"states", "last year"}
    assert not {"states", "last year", "met"} & set(corpus.vocabulary)


@pytest.mark.parametrize(("endings", "name"), [("lemmas", "policy"), ("stems", "policies")])
def test_forms_are_gathered_under_a_readable_word(endings, name):
    corpus = prepared(planted("policies", "Policies", "policy", "united states", "taxes"), endings=endings, max_share=1)
    assert [word for word in corpus.vocabulary if word.startswith("polic")] == [name]
    assert "united states" in corpus.vocabulary
    assert [(a, b) for a, b, _ in corpus.locate("a policy, a tax")] == [(2, 8), (12, 15)]  # "tax" was never seen.


def test_thresholds_adapt_and_the_account_adds_up():
    texts = [f"the said report {text} only{row}" for row, text in enumerate(planted())]
    corpus = prepared(texts)
    dropped = corpus.account.dropped
    assert dropped["common"].examples == {"report": 200}
    assert dropped["stop"].examples == {"the": 200, "said": 200}
    assert "only7" not in corpus.vocabulary
    assert corpus.counts.sum() + sum(each.occurrences for each in dropped.values()) == 200 * 64
    assert {"report", "only3"} <= set(prepared(texts[:5]).vocabulary)
    assert {"report", "only3"} <= set(prepared(texts, min_documents=1, max_share=1).vocabulary)
    assert len(prepared(texts, max_words=100).vocabulary) == 100


@pytest.mark.parametrize("endings", ["keep", "lemmas", "stems"])
@pytest.mark.parametrize("seed", range(3))
def test_a_stored_corpus_reads_its_own_texts_exactly_as_it_counted_them(tmp_path, monkeypatch, endings, seed):
    monkeypatch.setattr(scan, "BLOCK_BYTES", 500)
    monkeypatch.setattr(chunks, "REMEMBERED_WORDS", 400)
    monkeypatch.setattr(chunks, "SLOT_BITS", 6)
    parts = [
        *("red wine", "wine glass", "red wine glass", "glass of the house", "house of cards", "Cards", "of", "the"),
        *("tax-", "tax-free", "taxfree", "free", "taxes", "<i>", "&eacute;", "北京大学", "学生", "U.S.", "x", "it's"),
        *("tax- free", "ta- xes", "US", "LET US", "WHO", "Cards.", "long" * 15, "long" * 16),
    ]
    random = np.random.default_rng(seed)
    gaps = [" ", " ", " ", ", ", "\n", "\n\n", "", "\u00a0", "\x1f", "\t\0"]
    texts = [
        "".join(random.choice(parts if random.random() < 0.4 else FILLER) + random.choice(gaps) for _ in range(length))
        for length in random.integers(0, 40, 120)
    ]
    made = prepared(texts, endings=endings, stop_words=["free"], keep_words=["of", "tax cards"][seed:])
    store.save(made, tmp_path)
    corpus = store.load(Corpus, tmp_path)
    assert any(" " in word for word in corpus.vocabulary)
    assert [word for text in texts for *_, word in corpus.locate(text)] == corpus.tokens.tolist()
    monkeypatch.setattr(lexicon, "BATCH_CHARACTERS", 1000)
    assert [list(map(tuple, each)) for each in corpus.locate_all(texts)] == list(map(corpus.locate, texts))
    assert (corpus.count(texts) != corpus.counts).nnz == 0
    assert corpus.counts.has_canonical_format
    assert corpus.account == made.account


def test_words_without_a_subject_are_suggested():
    random = np.random.default_rng(0)
    texts = [
        " ".join([*random.choice(FILLER[row % 3 * 20 :][:20], 12), *random.choice(["paper", "propose", "show"], 2)])
        for row in range(300)
    ]
    corpus = prepared(texts, phrases=False)
    assert {corpus.vocabulary[word] for word in suggest(corpus.counts, 3)} == {"paper", "propose", "show"}


def test_settings_round_trip_through_json():
    settings = Preparation(language="fr", stop_words=("B", "a"), max_share=0.3, endings="stems")
    assert Preparation(**json.loads(json.dumps(asdict(settings)))) == settings


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"language": "klingon"}, "not a known language"),
        ({"min_documents": 0}, "whole number"),
        ({"max_share": 50}, "at most 1"),
        ({"endings": "roots"}, "lemmas"),
        ({"stop_words": "wheat"}, "as a list"),
        ({"stop_words": ["a b c d e f g h i j k"]}, "commas or new lines"),
        ({"stop_words": ["War"], "keep_words": ["war"]}, "both dropped and kept: war"),
    ],
)
def test_bad_settings_are_explained(settings, cause):
    with pytest.raises(ModelingError, match=cause):
        Preparation(**settings)


def test_reading_a_text_loads_nothing_heavy():
    program = (
        "import sys, modeling; modeling.Corpus.from_counts([[1]], ['oats']).locate('oats');"
        "print(*{'gensim', 'numba', 'fasttext', 'simplemma', 'icu4py'} & sys.modules.keys())"
    )
    assert not subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip()
