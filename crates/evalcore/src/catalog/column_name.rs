//! Infers the direction of a column of scores from its name.

use super::{Direction, catalogue};

/// Usual names of scores that are not in the catalog, or that stand for several of its metrics.
const GENERIC_NAMES: [(&str, Direction); 8] = [
    ("loss", Direction::Lower),
    ("err", Direction::Lower),
    ("deviance", Direction::Lower),
    ("perplexity", Direction::Lower),
    ("mase", Direction::Lower),
    ("log_likelihood", Direction::Higher),
    ("ndcg", Direction::Higher),
    ("mrr", Direction::Higher),
];

/// Names that are also words of model names (`rand_forest`, `phi_3`, `no_bias`), and therefore
/// count only as the last word.
const AMBIGUOUS_NAMES: [&str; 6] = ["rand", "phi", "bias", "mi", "ap", "ks"];

impl Direction {
    /// Returns the direction of the metric that `column_name` names, or `None` if it names no known
    /// metric or several with different directions.
    ///
    /// The name is compared as words, ignoring case, with the catalog's names, scikit-learn's and
    /// common abbreviations. The longest match wins, and `neg` directly before it reverses it.
    ///
    /// ```
    /// use evalcore::Direction;
    ///
    /// assert_eq!(Direction::from_column_name("testRMSE"), Some(Direction::Lower));
    /// assert_eq!(Direction::from_column_name("test_neg_log_loss"), Some(Direction::Higher));
    /// assert_eq!(Direction::from_column_name("glossary"), None);
    /// ```
    pub fn from_column_name(column_name: &str) -> Option<Self> {
        let words = split_words(column_name);
        let known_names = list_known_names();
        let mut directions = Vec::new();
        let mut start = 0;
        while start < words.len() {
            let Some((word_count, direction)) = match_longest(&words[start..], &known_names) else {
                start += 1;
                continue;
            };
            let is_negated = start > 0 && matches!(&*words[start - 1], "neg" | "negative");
            directions.push(if is_negated { direction.reverse() } else { direction });
            start += word_count;
        }
        directions.dedup();
        if let [direction] = directions[..] { Some(direction) } else { None }
    }

    fn reverse(self) -> Self {
        match self {
            Self::Higher => Self::Lower,
            Self::Lower => Self::Higher,
            Self::NearZero => Self::NearZero,
        }
    }
}

/// Returns each known name, without underscores, and its direction.
fn list_known_names() -> Vec<(String, Direction)> {
    let catalog_names =
        catalogue().iter().flat_map(|info| info.list_names().map(|name| (name, info.direction)));
    // `mean_error` is signed in the catalog, but in a table of results it is a mean error rate.
    let catalog_names = catalog_names.filter(|&(name, _)| name != "mean_error");
    // scikit-learn's scorers, unlike its functions, have no `_score` suffix.
    let normalize = |name: &str| name.replace('_', "");
    let names = catalog_names.chain(GENERIC_NAMES).flat_map(|(name, direction)| {
        let scorer_name = name.strip_suffix("_score").filter(|stem| stem.contains('_'));
        [name, scorer_name.unwrap_or(name)].map(|name| (normalize(name), direction))
    });
    names.collect()
}

/// Finds the longest prefix of `words` that is a known name. Returns its word count and direction.
fn match_longest(
    words: &[String],
    known_names: &[(String, Direction)],
) -> Option<(usize, Direction)> {
    const MAX_WORD_COUNT: usize = 6;
    (1..=words.len().min(MAX_WORD_COUNT)).rev().find_map(|word_count| {
        let candidate = words[..word_count].concat();
        if word_count < words.len() && AMBIGUOUS_NAMES.contains(&&*candidate) {
            return None;
        }
        let &(_, direction) = known_names.iter().find(|(name, _)| *name == candidate)?;
        Some((word_count, direction))
    })
}

/// Splits `name` into lowercase words at punctuation, at camel-case boundaries and around numbers.
fn split_words(name: &str) -> Vec<String> {
    let characters = Vec::from_iter(name.replace('²', "2").chars());
    let mut words = vec![String::new()];
    for (index, &character) in characters.iter().enumerate() {
        let previous = characters[..index].last().copied().unwrap_or(' ');
        let next = characters.get(index + 1).copied().unwrap_or(' ');
        let starts_word = !previous.is_alphanumeric()
            || previous.is_numeric() != character.is_numeric()
            || (character.is_uppercase() && (previous.is_lowercase() || next.is_lowercase()));
        if !character.is_alphanumeric() {
            continue;
        }
        match words.last_mut() {
            Some(word) if !starts_word => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
