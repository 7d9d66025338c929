//! The sorted set of the distinct labels among some texts.

use foldhash::HashMap;

use crate::cell::label::{ExactDecimal, NormalizedLabel, normalize_unicode, parse_boolean_letter};
use crate::cell::number::parse_boolean;

#[derive(Clone, Debug)]
pub(super) struct LabelSet {
    /// The labels, sorted by value if all are numbers, and otherwise by code point.
    pub(super) names: Vec<String>,
    codes: HashMap<NormalizedLabel, u32>,
    folds_case: bool,
    /// Whether all labels are booleans, so that `t` and `f` are too. Beside `m`, `f` is text.
    is_boolean: bool,
}

impl LabelSet {
    /// Returns the set of the labels that `texts` denote, and the code of each text.
    pub(super) fn from_texts(texts: &[impl AsRef<str>], folds_case: bool) -> (Self, Vec<u32>) {
        let texts = texts.iter().map(|text| text.as_ref().trim());
        let is_boolean = texts.clone().all(|text| {
            parse_boolean_letter(text).is_some()
                || matches!(
                    ExactDecimal::parse(text).and_then(|number| number.to_indicator()),
                    Some(0 | 1)
                )
        });
        let mut set = Self { names: Vec::new(), codes: HashMap::default(), folds_case, is_boolean };
        // Each label's value, name and index of first appearance.
        let mut labels: Vec<(Option<ExactDecimal>, String, usize)> = Vec::new();
        let mut text_codes = Vec::with_capacity(texts.len());
        for text in texts {
            let code = set.codes.entry(set.normalize_label(text)).or_insert_with_key(|label| {
                let number = match label {
                    NormalizedLabel::Number(number) => Some(number.clone()),
                    NormalizedLabel::Text(_) => None,
                };
                let name = match (&number, parse_boolean(text.as_bytes())) {
                    (_, Some(boolean)) => boolean.to_string(),
                    (Some(number), _) if parse_boolean_letter(text).is_none() => number.to_string(),
                    _ => normalize_unicode(text).into(),
                };
                labels.push((number, name, labels.len()));
                labels.len() as u32 - 1
            });
            text_codes.push(*code);
        }
        if labels.iter().all(|(number, ..)| number.is_some()) {
            labels.sort_unstable();
        } else {
            labels.sort_unstable_by(|(_, lhs, _), (_, rhs, _)| lhs.cmp(rhs));
        }
        let mut ranks = vec![0; labels.len()];
        labels.iter().zip(0..).for_each(|(&(.., index), rank)| ranks[index] = rank);
        text_codes
            .iter_mut()
            .chain(set.codes.values_mut())
            .for_each(|code| *code = ranks[*code as usize]);
        set.names = labels.into_iter().map(|(_, name, _)| name).collect();
        (set, text_codes)
    }

    pub(super) fn find_code(&self, label: &str) -> Option<u32> {
        self.codes.get(&self.normalize_label(label)).copied()
    }

    pub(super) fn normalize_label(&self, label: &str) -> NormalizedLabel {
        match parse_boolean_letter(label.trim()).filter(|_| self.is_boolean) {
            Some(value) => NormalizedLabel::new(if value { "1" } else { "0" }, false),
            None => NormalizedLabel::new(label, self.folds_case),
        }
    }
}
