//! Encodes the labels of the truth and of all models with one set of codes.

use outsample_base::message;
use outsample_data::{LabelSpace, Labels, ReadOptions, quote};

use super::columns::OutputColumns;
use crate::error::{Error, ErrorKind, Result};
use crate::label_order::{find_ordinal_metric, resolve_label_order};
use crate::option_id::{LABELS, MAP, POSITIVE};
use crate::score::class_names::{mark_labels, select_labels};
use crate::score::model_columns::ModelColumns;
use crate::score::options::ScoreOptions;
use crate::score::sources::{JoinedTables, TRUTH_SOURCE};
use crate::text::format_names;

/// The encoded truth, and the labels that all models share.
pub(super) struct Classes {
    pub(super) truth: Vec<u32>,
    pub(super) labels: Vec<String>,
    /// The positive class; one past the last code if it is implied but does not occur.
    pub(super) positive: Option<u32>,
    /// The classes that averages cover, in order, if not all of them.
    pub(super) selected: Option<Vec<u32>>,
}

impl Classes {
    /// Recodes `truth` and `outputs` to the shared labels, and checks that they fit together.
    pub(super) fn encode(
        mut truth: Labels,
        outputs: &mut [OutputColumns],
        models: &[ModelColumns],
        tables: &JoinedTables,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let true_labels = truth.names.clone();
        let declared_order = truth.declared_order.take();
        let label_lists: Vec<_> = outputs.iter().map(list_output_labels).collect();
        let space = unify_label_codes(&mut truth, outputs, &tables.read_options, options);

        let is_true = mark_labels(&space, &true_labels);
        let is_default_binary = space.find_default_positive().is_some() && space.names().len() == 2;
        for ((model, outputs), label_lists) in models.iter().zip(&mut *outputs).zip(&label_lists) {
            for labels in label_lists {
                let mut codes = labels.iter().filter_map(|label| space.find_code(label));
                if !(is_default_binary || codes.any(|code| is_true[code as usize])) {
                    return Err(Error::no_shared_label(&true_labels, &model.name, labels)
                        .with_source(&tables.summary.source)
                        .with_hint(message![
                            "pass ",
                            MAP.with_value("OLD=NEW"),
                            " once for each label"
                        ]));
                }
            }
            let Some(probabilities) = &mut outputs.probabilities else { continue };
            probabilities.assign_codes(&space)?;
            let has_column = mark_labels(&space, &probabilities.labels);
            if let Some(row) = truth.codes.iter().position(|&code| !has_column[code as usize]) {
                let label = &space.names()[truth.codes[row] as usize];
                let message =
                    format!("{} has no probability for {}", quote(&model.name), quote(label));
                return Err(Error::new(ErrorKind::LabelMismatch, message)
                    .with_location(tables.locate_cell(TRUTH_SOURCE, row, options.truth_column()))
                    .with_hint(message![
                        format!("its labels are {}; ", format_names(&probabilities.labels)),
                        LABELS,
                        " names the positions of a list, and ",
                        MAP.with_value("OLD=NEW"),
                        " renames a label"
                    ]));
            }
        }

        let is_observed =
            mark_labels(&space, label_lists.iter().flatten().flatten().chain(&true_labels));
        let mut selected = select_labels(&space, &options.labels, &is_observed)?;
        if selected.is_none()
            && let Some(metric) = find_ordinal_metric(&options.metrics)
        {
            selected = resolve_label_order(&metric, &space, declared_order.as_deref()).map_err(
                |error| {
                    error.with_hint(message!["list the labels from lowest to highest in ", LABELS])
                },
            )?;
        }
        let mut classes = Self {
            truth: truth.codes,
            labels: space.names().to_vec(),
            positive: resolve_positive_class(&space, &tables.read_options, options)?,
            selected,
        };
        if label_lists.iter().all(Vec::is_empty) && classes.selected.is_none() {
            classes.binarize_one_vs_rest();
        }
        Ok(classes)
    }

    /// Merges all classes but the positive one, since a single score cannot distinguish them.
    fn binarize_one_vs_rest(&mut self) {
        let Some(positive) = self.positive.filter(|_| self.labels.len() > 2) else { return };
        let label = self.labels.swap_remove(positive as usize);
        self.truth.iter_mut().for_each(|code| *code = u32::from(*code == positive));
        self.labels = vec![format!("not {label}"), label];
        self.positive = Some(1);
    }

    /// Returns the negative and the positive class, if there are only those two.
    pub(super) fn to_binary(&self) -> Option<selection::BinaryClasses> {
        let positive = self.positive.filter(|&code| code < 2 && self.labels.len() == 2)?;
        Some(selection::BinaryClasses { negative: 1 - positive, positive })
    }
}

/// Returns the distinct predicted labels and the labels of the probabilities, as far as they exist.
fn list_output_labels(outputs: &OutputColumns) -> Vec<Vec<String>> {
    let predicted = outputs.predicted.as_ref().map(|labels| labels.names.clone());
    let probabilities = outputs.probabilities.as_ref().map(|each| each.labels.clone());
    predicted.into_iter().chain(probabilities).collect()
}

/// Recodes the truth and the predicted labels into one space, which has every label that is named.
fn unify_label_codes(
    truth: &mut Labels,
    outputs: &mut [OutputColumns],
    read_options: &ReadOptions,
    options: &ScoreOptions,
) -> LabelSpace {
    let mut extra_labels = options.labels.clone();
    for probabilities in outputs.iter().filter_map(|each| each.probabilities.as_ref()) {
        extra_labels.extend_from_slice(&probabilities.labels);
    }
    let mut recode = |extra_labels: &[String]| {
        let predicted = outputs.iter_mut().filter_map(|each| each.predicted.as_mut());
        LabelSpace::new([&mut *truth].into_iter().chain(predicted), extra_labels, read_options)
    };
    let space = recode(&extra_labels);
    match space.names() {
        [only_label] => recode(infer_second_class(only_label, &space, options).as_slice()),
        _ => space,
    }
}

/// Returns the second class of a binary problem in which only `only_label` occurs.
fn infer_second_class(
    only_label: &str,
    space: &LabelSpace,
    options: &ScoreOptions,
) -> Option<String> {
    let positive = options.metrics.positive.as_ref();
    if let Some(absent) = positive.filter(|label| space.find_code(label).is_none()) {
        return Some(absent.clone());
    }
    let second_label = match (only_label, space.find_default_positive()) {
        ("true", _) => "false",
        ("false", _) => "true",
        (_, Some(Some(_))) => "0",
        (_, Some(None)) => "1",
        (_, None) => return positive.map(|_| format!("not {only_label}")),
    };
    (options.label_names.len() != 1).then(|| second_label.to_owned())
}

fn resolve_positive_class(
    space: &LabelSpace,
    read_options: &ReadOptions,
    options: &ScoreOptions,
) -> Result<Option<u32>> {
    let Some(label) = &options.metrics.positive else {
        return Ok(space
            .find_default_positive()
            .map(|code| code.unwrap_or(space.names().len() as u32)));
    };
    let code = space.find_code(label).or_else(|| space.find_code(read_options.apply_map(label)));
    code.map(Some).ok_or_else(|| Error::unknown_name(POSITIVE, label, space.names()))
}
