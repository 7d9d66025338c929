//! Encodes groups and strata in the order that the splitter's seed requires.

use evalcore::Encoded;
use outsample_data::Keys;
use splits::{LabelType, sort_labels_like_numpy};

use crate::error::Result;
use crate::options::SplittingOptions;

/// Returns the names and codes of `keys`: in NumPy's order for a NumPy seed, since scikit-learn's
/// splits depend on it, and otherwise in order of first appearance.
pub(crate) fn encode_keys(keys: Keys, options: &SplittingOptions) -> Result<Encoded<String>> {
    let labels =
        (0..keys.distinct_count() as u32).map(|code| keys.get_name(code).to_owned()).collect();
    if options.numpy_seed.is_none() {
        return Ok(Encoded { labels, codes: keys.codes });
    }
    let label_type = if keys.is_string_typed() { LabelType::Text } else { LabelType::Inferred };
    Ok(sort_labels_like_numpy(labels, &keys.codes, label_type)?)
}
