//! One label encoding for several columns.

use outsample_base::Label;

use super::label_set::LabelSet;
use super::labels::Labels;
use super::selection::remap_codes;
use crate::cell::label::NormalizedLabel;
use crate::options::ReadOptions;

/// One sorted set of labels for several columns, which may come from different tables.
///
/// ```
/// use outsample_data::{LabelSpace, Labels, ReadOptions};
///
/// let mut truth = Labels::new(vec![0, 1], vec!["2".into(), "10".into()]);
/// let mut predicted = Labels::new(vec![0, 0], vec!["10".into()]);
/// let space = LabelSpace::new([&mut truth, &mut predicted], &["3"], &ReadOptions::default());
/// assert_eq!(space.names(), ["2", "3", "10"]);
/// assert_eq!(predicted.codes, [2, 2]);
/// assert_eq!(space.find_code("3.0"), Some(1));
/// ```
#[derive(Clone, Debug)]
pub struct LabelSpace(LabelSet);

impl LabelSpace {
    /// Takes the union of the labels of `columns` and `extra_labels`, and re-encodes each column.
    ///
    /// A label keeps the spelling of the first column that has it.
    pub fn new<'a>(
        columns: impl IntoIterator<Item = &'a mut Labels>,
        extra_labels: &[impl AsRef<str>],
        options: &ReadOptions,
    ) -> Self {
        let columns: Vec<_> = columns.into_iter().collect();
        let names = columns.iter().flat_map(|column| &column.names).map(String::as_str);
        let texts: Vec<_> = names.chain(extra_labels.iter().map(AsRef::as_ref)).collect();
        let (set, new_codes) = LabelSet::from_texts(&texts, options.folds_case());
        let mut offset = 0;
        for column in columns {
            remap_codes(&mut column.codes, &new_codes[offset..][..column.names.len()]);
            offset += column.names.len();
            column.names.clone_from(&set.names);
        }
        Self(set)
    }

    /// Returns the labels, sorted by value if all are numbers, and otherwise by code point.
    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    /// Returns the code of `label`, in any equivalent spelling.
    pub fn find_code(&self, label: &str) -> Option<u32> {
        self.0.find_code(label)
    }

    /// Returns the code of the default positive class: 1 if the other label is 0 or -1, or `true`.
    /// Returns `Some(None)` if that class is absent, and `None` if there is no default.
    pub fn find_default_positive(&self) -> Option<Option<u32>> {
        let parse_indicator = |name: &String| match self.0.normalize_label(name) {
            NormalizedLabel::Number(number) => number.to_indicator(),
            NormalizedLabel::Text(_) => None,
        };
        let labels: Vec<_> = self.names().iter().map(parse_indicator).collect::<Option<_>>()?;
        Label::find_default_positive(&labels).map(|index| index.map(|index| index as u32))
    }
}
