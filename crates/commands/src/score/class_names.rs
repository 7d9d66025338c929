//! The labels of the classes, and the options that select and rename them.

use evalcore::classification::ClassCounts;
use outsample_base::message;
use outsample_data::LabelSpace;

use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{LABEL_NAMES, LABELS};
use crate::results::{ClassMetrics, Count};

/// A classification report with more classes is not tabulated in full.
pub(super) const MAX_REPORTED_CLASS_COUNT: usize = 200;

/// Each class's label in the input, and its display name.
pub(super) struct ClassNames<'a> {
    labels: &'a [String],
    display_names: Vec<Option<&'a String>>,
}

impl<'a> ClassNames<'a> {
    /// `names` are the display names of the `selected` codes, or else of all `labels`.
    pub(super) fn new(
        labels: &'a [String],
        selected: Option<&[u32]>,
        names: &'a [String],
    ) -> Result<Self> {
        let expected_count = selected.map_or(labels.len(), <[u32]>::len);
        if !names.is_empty() && names.len() != expected_count {
            let message = message![
                LABEL_NAMES,
                format!(" has {} names for {expected_count} labels", names.len())
            ];
            return Err(Error::new(ErrorKind::InvalidOption, message).with_hint(message![
                "give one for each of ",
                LABELS,
                ", or else for each label in ascending order"
            ]));
        }
        let mut display_names = vec![None; labels.len()];
        for (index, name) in names.iter().enumerate() {
            display_names[selected.map_or(index, |codes| codes[index] as usize)] = Some(name);
        }
        Ok(Self { labels, display_names })
    }

    pub(super) fn get_label(&self, code: u32) -> String {
        self.labels[code as usize].clone()
    }

    pub(super) fn get_display_name(&self, code: u32) -> String {
        self.display_names[code as usize].cloned().unwrap_or_else(|| self.get_label(code))
    }

    /// Returns the report row of each class in `codes`, whose counts are `class_counts`.
    pub(super) fn list_class_metrics(
        &self,
        codes: &[u32],
        class_counts: &[ClassCounts],
    ) -> Vec<ClassMetrics> {
        let rows = codes.iter().zip(class_counts).map(|(&code, counts)| ClassMetrics {
            label: self.get_label(code),
            name: self.display_names[code as usize].cloned(),
            precision: counts.precision().ok(),
            recall: counts.recall().ok(),
            f1: counts.f1().ok(),
            support: Count(counts.support()),
        });
        rows.collect()
    }
}

/// Returns, for each code of `space`, whether one of `labels` has it.
pub(super) fn mark_labels<'a>(
    space: &LabelSpace,
    labels: impl IntoIterator<Item = &'a String>,
) -> Vec<bool> {
    let mut is_marked = vec![false; space.names().len()];
    for code in labels.into_iter().filter_map(|label| space.find_code(label)) {
        is_marked[code as usize] = true;
    }
    is_marked
}

/// Returns the codes of `selected_labels`, or `None` if there are none. `is_observed` says which
/// codes occur in the data.
///
/// A selected class may be absent from the data. If it is text, and an observed class is not
/// selected, it is taken for a misspelling, which would count as 0 in every average.
pub(super) fn select_labels(
    space: &LabelSpace,
    selected_labels: &[String],
    is_observed: &[bool],
) -> Result<Option<Vec<u32>>> {
    let codes: Vec<_> = selected_labels.iter().filter_map(|label| space.find_code(label)).collect();
    let is_selected = mark_labels(space, selected_labels);
    let has_unselected_class =
        is_observed.iter().zip(&is_selected).any(|(&observed, &selected)| observed && !selected);
    let is_absent = |&code: &u32| !is_observed[code as usize];
    let misspelled = selected_labels.iter().zip(&codes).find(|(label, code)| {
        is_absent(code)
            && (codes.iter().all(is_absent)
                || has_unselected_class && label.trim().parse::<f64>().is_err())
    });
    if let Some((label, _)) = misspelled {
        let observed = space.names().iter().zip(is_observed).filter(|(_, observed)| **observed);
        return Err(Error::unknown_name(
            LABELS,
            label,
            &observed.map(|(name, _)| name).collect::<Vec<_>>(),
        ));
    }
    Ok((!codes.is_empty()).then_some(codes))
}
