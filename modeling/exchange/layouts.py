"""Finding the model among the files."""

from modeling.errors import ModelingError
from modeling.exchange import arrays, companions, dtm, ldac, mallet, pyldavis, sidecar
from modeling.exchange.model import Model
from modeling.exchange.pile import Pile
from modeling.readers.formats.fitted import MALLET_DOC_TOPICS, MALLET_KEYS

# DTM's folder also holds the LDA-C model that it started from, and MALLET's files may be named like plain arrays.
READERS = (dtm.read, mallet.read, ldac.read, pyldavis.read, arrays.read)
PICKLE = rb"\x80[\x02-\x05]|c(?:copy_reg|gensim|sklearn|numpy)[\w.]*\n|\((?:dp|lp)0\n"
PICKLE_NAME = r".*\.(pkl|pickle|joblib|id2word|index)"
BY_PRODUCTS = r"word-assignments\.dat|likelihood\.dat|(inf-)?settings\.txt|.*\.(log|mallet)|log\.txt"


def read(pile: Pile) -> Model:
    """The model, with its vocabulary and whatever else was saved beside it. Those files leave the pile."""
    pickles = [*pile.starting(PICKLE), *pile.named(PICKLE_NAME)]
    pile.discard(pickles)
    pile.discard(pile.named(BY_PRODUCTS))
    if not (model := next(filter(None, (reader(pile) for reader in READERS)), None)):
        raise ModelingError(_pickle_advice(pickles[0].name) if pickles else _advice(pile))
    (topics, words), (documents, shares) = model.topic_word.shape, model.doc_topic.shape
    if shares != topics:
        raise ModelingError(
            f"The words of the topics are {topics:,} rows of {words:,}, and the shares of the documents are "
            f"{documents:,} rows of {shares:,}. They must be a row for each topic, and a column for each topic."
        )
    if not 2 <= topics <= mallet.MOST_TOPICS:
        raise ModelingError(f"A model needs from 2 to {mallet.MOST_TOPICS:,} topics, and this has {topics:,}.")
    pile.limits.check("rows", documents, "The model")
    sidecar.read(pile, model)
    companions.add_counts(pile, model)
    companions.add_titles(pile, model)
    companions.add_vocabulary(pile, model)
    if pickles:
        model.remarks.append(f"{pickles[0].name} is a pickle, which can run code, so it was not opened.")
    return model


def _pickle_advice(name: str) -> str:
    return (
        f"{name} is a pickle, which can run code, so it is never opened. Load it in your own Python, call "
        'modeling.save_model(model, "model.npz", corpus), and import model.npz.'
    )


def _advice(pile: Pile) -> str:
    if damaged := next((file for file in pile.files if file.problem), None):
        return f"{damaged.name}: {damaged.problem}"
    if found := pile.starting(MALLET_DOC_TOPICS) or pile.starting(MALLET_KEYS):
        return f"{found[0].name} gives no weights for the topics' words. Add the file of MALLET's --output-state."
    if found := pile.starting(rb"\xac\xed"):
        return f"{found[0].name} can be read only by MALLET. Have it write --output-state, and import that."
    if found := pile.starting(rb"\w{2,4}\0"):
        return f"If {found[0].name} is from tomotopy, load it and save it as arrays with modeling.save_model."
    return (
        "There is no model among these files. Give LDA-C's final.beta and final.gamma, MALLET's state, "
        "DTM's lda-seq folder, or arrays called topic_word and doc_topic."
    )
