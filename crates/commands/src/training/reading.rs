//! Reads the features, the target and the row metadata of a table.

use evalcore::Encoded;
use models::{Classification, Regression, TaskKind};
use ndarray::Array2;
use outsample_base::message;
use outsample_data::{
    Delimiter, Feature, Input, LabelSpace, Labels, ReadOptions, Request, Rule, Source, Table, quote,
};
use selection::{Supervised, Target};
use splits::{LabelType, Splitter, sort_labels_like_numpy};

use super::dataset::TrainingDataset;
use super::splitter::create_splitter;
use crate::error::{Error, ErrorKind, Result};
use crate::inputs::open_table;
use crate::key_order::encode_keys;
use crate::label_order::{find_ordinal_metric, resolve_label_order};
use crate::option_id::{COUNT, MAP, POSITIVE, TARGET, WEIGHT};
use crate::options::{ModelDefinition, TableLayout, TrainingOptions};
use crate::results::{Count, InputSummary, TrainingSummary};
use crate::roles::{
    DependenceRequest, FeatureRequest, LeakageCheck, SelectedFeatures, list_unnamed_columns,
};
use crate::text::format_quantity;

/// The number of cells that a table may have after its counted rows are expanded.
const MAX_EXPANDED_CELL_COUNT: f64 = 1e8;
/// A target with more distinct values, some of them fractional, is continuous.
const MAX_FRACTIONAL_CLASS_COUNT: usize = 20;

pub(crate) enum AnyDataset<'a> {
    Regression(TrainingDataset<'a, Regression>),
    Classification(TrainingDataset<'a, Classification>),
}

/// Reads `input` as the training data of `models`, which are for the same task.
pub(crate) fn read_dataset<'a>(
    input: Input,
    models: &[ModelDefinition],
    options: &'a TrainingOptions,
) -> Result<AnyDataset<'a>> {
    let parses_features = models.iter().any(|model| model.as_spec().is_some());
    let mut source =
        open_table(input, &options.reading.to_read_options(options.target.as_deref()))?;
    let Some(target_column) =
        options.target.as_deref().or(source.dataset().map(|dataset| dataset.target))
    else {
        return Err(Error::new(ErrorKind::MissingOption, "the target column is not named")
            .with_source(source.name())
            .with_hint(message!["pass ", TARGET.with_value("COLUMN")]));
    };
    let target_column = source.require_column(target_column)?.to_owned();
    let mut request = Request::new();
    if models[0].task() == TaskKind::Regression {
        if options.metrics.positive.is_some() {
            return Err(Error::new(
                ErrorKind::ConflictingOptions,
                message![POSITIVE, " does not apply to regression"],
            ));
        }
        let handle = request.numbers(&target_column, Rule::Finite);
        let (mut table, rows) =
            read_rows(&mut source, &target_column, request, parses_features, options)?;
        let target = Target::values(gather_by_index(&table.take(handle), &rows.source_rows))?;
        return Ok(AnyDataset::Regression(rows.into_dataset(target, None, Vec::new(), options)?));
    }
    let handle = request.labels(&target_column);
    let keys_handle = options.splitting.numpy_seed.map(|_| request.keys(&target_column));
    let (mut table, rows) =
        read_rows(&mut source, &target_column, request, parses_features, options)?;
    let mut labels = table.take(handle);
    if labels.is_fractional() && labels.names.len() > MAX_FRACTIONAL_CLASS_COUNT {
        return Err(Error::new(
            ErrorKind::ColumnRole,
            format!("{} contains measurements, not classes", quote(&target_column)),
        )
        .with_source(source.name())
        .with_hint("use a regression model: linear, ridge or mean"));
    }
    let is_string_typed = keys_handle.is_some_and(|handle| table.take(handle).is_string_typed());
    let (classes, positive) =
        encode_classes(&mut labels, is_string_typed, source.options(), options)?;
    let mut class_rows = vec![0; classes.labels.len()];
    for (row, &code) in classes.codes.iter().enumerate() {
        class_rows[code as usize] = row;
    }
    class_rows.iter_mut().for_each(|row| *row = table.get_row_number(*row));
    let mut target =
        Target::codes(gather_by_index(&classes.codes, &rows.source_rows), classes.labels)?;
    if let Some(label) = &positive {
        target = target.with_positive(label)?;
    }
    Ok(AnyDataset::Classification(rows.into_dataset(target, positive, class_rows, options)?))
}

/// Returns the classes in the order that the metrics and the splitter require, and the positive one.
/// `sorts_as_text` says that a NumPy seed must see them ordered by code point.
fn encode_classes(
    labels: &mut Labels,
    sorts_as_text: bool,
    read_options: &ReadOptions,
    options: &TrainingOptions,
) -> Result<(Encoded<String>, Option<String>)> {
    let declared_order = labels.declared_order.take();
    let space = LabelSpace::new([&mut *labels], &[""; 0], read_options);
    let positive = match &options.metrics.positive {
        Some(label) => Some(
            space
                .find_code(label)
                .ok_or_else(|| Error::unknown_name(POSITIVE, label, space.names()))?,
        ),
        None => space.find_default_positive().flatten(),
    };
    let positive = positive.map(|code| space.names()[code as usize].clone());
    let mut classes =
        Encoded { labels: space.names().to_vec(), codes: std::mem::take(&mut labels.codes) };
    if let Some(metric) = find_ordinal_metric(&options.metrics) {
        let order =
            resolve_label_order(&metric, &space, declared_order.as_deref()).map_err(|error| {
                error.with_hint(message!["number them with ", MAP.with_value("LABEL=RANK")])
            })?;
        if let Some(order) = order {
            let mut ranks = vec![0; order.len()];
            (0..).zip(&order).for_each(|(rank, &code)| ranks[code as usize] = rank);
            classes.codes.iter_mut().for_each(|code| *code = ranks[*code as usize]);
            classes.labels =
                order.iter().map(|&code| space.names()[code as usize].clone()).collect();
        }
    } else if sorts_as_text {
        classes = sort_labels_like_numpy(classes.labels, &classes.codes, LabelType::Text)?;
    }
    Ok((classes, positive))
}

/// Everything of a data set except the target, whose type depends on the task.
struct UnlabeledRows {
    input: InputSummary,
    target_column: String,
    group_column: Option<String>,
    feature_names: Vec<String>,
    left_out: Vec<String>,
    matrix: Array2<f64>,
    features: Vec<models::Feature>,
    /// Each row's index in the table. A counted row appears once for each copy.
    source_rows: Vec<usize>,
    row_numbers: Vec<usize>,
    weights: Option<Vec<f64>>,
    times: Option<Vec<u32>>,
    detected_times: Option<(String, Vec<u32>)>,
    groups: Option<Encoded<String>>,
    delimiter: Delimiter,
}

/// Adds the features and the row metadata to `request`, which has the target, and reads the table.
fn read_rows(
    source: &mut Source,
    target_column: &str,
    mut request: Request,
    parses_features: bool,
    options: &TrainingOptions,
) -> Result<(Table, UnlabeledRows)> {
    let TrainingOptions { metrics, splitting, .. } = options;
    let mut named_columns: Vec<_> =
        metrics.named_columns().chain(splitting.named_columns()).chain([target_column]).collect();
    let mut unread_request = Request::new();
    let feature_columns = if parses_features { &mut request } else { &mut unread_request };
    let feature_request =
        FeatureRequest::new(source, target_column, &named_columns, options, feature_columns)?;
    let weights = metrics.weight.as_ref().map(|name| request.numbers(name, Rule::Weight));
    let counts = metrics.count.as_ref().map(|name| request.numbers(name, Rule::Count));
    let groups = splitting.group.as_ref().map(|name| request.keys(name));
    let times = splitting.time.as_ref().map(|name| request.times(name));
    // An excluded identifier still leaks, so `exclude` does not count as a role.
    named_columns.extend(options.features.iter().map(String::as_str));
    let leakage_check = LeakageCheck::new(source, &named_columns, splitting, &mut request);
    let mut time_candidates = DependenceRequest::default();
    if !splitting.independent && times.is_none() {
        time_candidates
            .request_times(&list_unnamed_columns(source, &[target_column]), &mut request);
    }
    let mut table =
        source.read(&request).map_err(|error| feature_request.add_exclusion_hint(error.into()))?;
    outsample_data::validate_map([&table], source.options())?;
    leakage_check.run(&mut table, source.name())?;

    let (features, [feature_names, left_out]) = if parses_features {
        let SelectedFeatures { features, left_out } = feature_request.take_features(&mut table);
        let names = features.iter().map(|(name, _)| name.clone()).collect();
        (features, [names, left_out])
    } else {
        (Vec::new(), feature_request.into_names())
    };
    let source_rows = match counts.map(|handle| table.take(handle)) {
        Some(counts) => expand_counts(&counts, features.len())?,
        None => (0..table.row_count()).collect(),
    };
    let mut matrix = Array2::zeros((source_rows.len(), features.len()));
    for (mut cells, &row) in matrix.outer_iter_mut().zip(&source_rows) {
        cells.iter_mut().zip(&features).for_each(|(cell, (_, feature))| match feature {
            Feature::Numbers(values) => *cell = values[row],
            Feature::Text(levels) => *cell = levels.codes[row].into(),
        });
    }
    let features = features.into_iter().map(|(name, feature)| match feature {
        Feature::Numbers(_) => models::Feature::numeric(name),
        Feature::Text(levels) => models::Feature::categorical(name, levels.names),
    });
    let groups = groups.map(|handle| encode_keys(table.take(handle), splitting)).transpose()?;
    let rows = UnlabeledRows {
        input: InputSummary {
            rows: Count(source_rows.len() as f64),
            ..InputSummary::new(source.name(), &table)
        },
        target_column: target_column.to_owned(),
        group_column: splitting
            .group
            .as_ref()
            .and_then(|name| source.find_column(name))
            .map(str::to_owned),
        feature_names,
        left_out,
        matrix,
        features: features.collect(),
        row_numbers: source_rows.iter().map(|&row| table.get_row_number(row)).collect(),
        weights: weights.map(|handle| gather_by_index(&table.take(handle), &source_rows)),
        times: times.map(|handle| gather_by_index(&table.take(handle).codes, &source_rows)),
        detected_times: time_candidates
            .take_time(&mut table)
            .map(|(name, times)| (name, gather_by_index(&times.codes, &source_rows))),
        groups: groups.map(|groups| Encoded {
            codes: gather_by_index(&groups.codes, &source_rows),
            ..groups
        }),
        delimiter: source.choose_delimiter(None),
        source_rows,
    };
    Ok((table, rows))
}

impl UnlabeledRows {
    fn into_dataset<T: Supervised>(
        self,
        mut target: Target<T>,
        positive: Option<String>,
        class_rows: Vec<usize>,
        options: &TrainingOptions,
    ) -> Result<TrainingDataset<'_, T>> {
        if let Some(weights) = self.weights {
            target = target.with_weights(weights)?;
        }
        if let Some(times) = &self.times {
            target = target.with_times(times)?;
        }
        if let Some(groups) = &self.groups {
            target = target.with_groups(&groups.codes)?;
        }
        let layout = TableLayout {
            features: self.feature_names.clone(),
            target: self.target_column.clone(),
            group: self.group_column,
            class_rows,
        };
        let splitter = create_splitter(options, &layout, self.row_numbers.iter().copied());
        let split_count = splitter.split_rows(&target.to_rows()?)?.len();
        let splitting = match &options.splitter {
            Some(custom) => {
                format!("{} from {}", format_quantity(split_count as f64, "split"), custom.name())
            }
            None => {
                options.splitting.describe_splits(split_count, T::KIND == TaskKind::Classification)
            }
        };
        let summary = TrainingSummary {
            input: self.input,
            target: self.target_column,
            positive,
            features: self.feature_names,
            left_out: self.left_out,
            splitting,
            splits_counted_rows: options.metrics.count.is_some() && self.groups.is_none(),
        };
        let Self {
            matrix, features, row_numbers, groups, times, detected_times, delimiter, ..
        } = self;
        Ok(TrainingDataset {
            options,
            summary,
            layout,
            splitter,
            matrix,
            features,
            target,
            split_count,
            row_numbers,
            groups,
            times,
            detected_times,
            delimiter,
        })
    }
}

fn gather_by_index<V: Copy>(values: &[V], indices: &[usize]) -> Vec<V> {
    indices.iter().map(|&index| values[index]).collect()
}

/// Returns each row's index as often as its count says, since its copies may be in different splits.
fn expand_counts(counts: &[f64], feature_count: usize) -> Result<Vec<usize>> {
    let row_count: f64 = counts.iter().sum();
    if row_count * (feature_count + 1) as f64 > MAX_EXPANDED_CELL_COUNT {
        let limit = format!(
            " expands to {row_count} rows, and the limit is {MAX_EXPANDED_CELL_COUNT} cells"
        );
        return Err(Error::new(ErrorKind::LimitExceeded, message![COUNT, limit]).with_hint(
            message!["pass the column as ", WEIGHT, ", which keeps each row's copies together"],
        ));
    }
    Ok(counts
        .iter()
        .enumerate()
        .flat_map(|(row, &count)| std::iter::repeat_n(row, count as usize))
        .collect())
}
