//! The identities of the options that messages refer to. Each is the name of a field of an options
//! struct; an interface spells it as a flag or a keyword.

use outsample_base::OptionId;

macro_rules! define_option_ids {
    ($($constant:ident = $field:literal,)*) => {
        $(pub(crate) const $constant: OptionId = OptionId($field);)*

        /// Every option that a message of this crate can refer to.
        pub const OPTION_IDS: &[OptionId] = &[$($constant),*];
    };
}

define_option_ids! {
    BASELINE = "baseline",
    BOOTSTRAP = "bootstrap",
    CONFIDENCE = "confidence",
    COUNT = "count",
    DRAWS = "draws",
    EXCLUDE = "exclude",
    FEATURES = "features",
    FOLD = "fold",
    FOLDS = "folds",
    FORMAT = "format",
    GAP = "gap",
    GRID = "grid",
    GROUP = "group",
    HIGHER_IS_BETTER = "higher_is_better",
    ID = "id",
    INDEPENDENT = "independent",
    LABEL_NAMES = "label_names",
    LABELS = "labels",
    LEVEL = "level",
    LOGITS = "logits",
    LOWER_IS_BETTER = "lower_is_better",
    MAP = "map",
    METRIC = "metric",
    MODEL = "model",
    MODELS = "models",
    NO_INTERVALS = "no_intervals",
    NO_STRATIFY = "no_stratify",
    NUMPY_SEED = "numpy_seed",
    OUT = "out",
    OVER = "over",
    PERMUTATIONS = "permutations",
    POSITIVE = "positive",
    PRED = "pred",
    PROBA = "proba",
    REPEATS = "repeats",
    REQUIRE = "require",
    SCORE = "score",
    SEED = "seed",
    SPLIT = "split",
    TAG_SEPARATOR = "tag_separator",
    TARGET = "target",
    TEST_SIZE = "test_size",
    THRESHOLD = "threshold",
    TIME = "time",
    TRUTH = "truth",
    TRUTH_FILE = "truth_file",
    VALUE = "value",
    WEIGHT = "weight",
    WHERE = "where",
}
