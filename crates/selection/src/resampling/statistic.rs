//! A metric as a function of the counts of a resample.

use std::collections::BTreeMap;

use evalcore::classification::{Cell, Confusion};
use evalcore::{EncodedPredictions, Evaluation, InputKind, Metric, Undefined, transpose_undefined};
use splits::Resampler;

use super::population::Population;
use super::units::SamplingUnits;
use crate::error::{Error, Result};
use crate::metric_value::{MetricValue, subtract_values};

/// The maximum number of categories that are resampled as such. The jackknife is quadratic in it.
const MAX_CATEGORY_COUNT: usize = 2000;

/// A function of the count of each row or category.
pub(super) type Statistic<'a> = dyn Fn(&[u32]) -> Result<MetricValue> + Sync + 'a;

/// A true and a predicted class code.
type CodePair = [u32; 2];

/// The code pairs of one row under two models. For a single model the two are equal.
type Category = [CodePair; 2];

/// Returns the population to resample and the statistic: `metric` of `a`, minus that of `b` if
/// there is one.
pub(super) fn prepare_statistic<'a>(
    a: &'a Evaluation<'_>,
    b: Option<&'a Evaluation<'_>>,
    metric: Metric,
    groups: Option<&[u32]>,
    is_stratified: bool,
) -> Result<(Population, Box<Statistic<'a>>)> {
    let categories = count_categories(a, b, metric)?;
    let population = match &categories {
        Some(categories) => {
            let get_true_class = |(category, _): &(Category, f64)| category[0][0];
            let strata = categories
                .chunk_by(|lhs, rhs| !is_stratified || get_true_class(lhs) == get_true_class(rhs));
            let sizes =
                strata.map(|stratum| stratum.iter().map(|&(_, size)| size as u32).collect());
            Population::Categories(sizes.collect())
        }
        None => Population::Units(SamplingUnits::from_evaluation(a, groups, is_stratified)?),
    };
    let create_statistic = |model: &'a Evaluation<'a>, model_index: usize| match &categories {
        Some(categories) => {
            let code_pairs = categories.iter().map(|(category, _)| category[model_index]);
            create_category_statistic(model, code_pairs.collect(), metric)
        }
        None => Ok(create_row_statistic(model, metric)),
    };
    let lhs = create_statistic(a, 0)?;
    let Some(b) = b else { return Ok((population, lhs)) };
    let rhs = create_statistic(b, 1)?;
    Ok((population, Box::new(move |counts| Ok(subtract_values(lhs(counts)?, rhs(counts)?)))))
}

/// Returns the number of rows in each category, in ascending order of category. Returns `None` if
/// `metric` depends on more than a row's category, or if there are too many categories.
fn count_categories(
    a: &Evaluation<'_>,
    b: Option<&Evaluation<'_>>,
    metric: Metric,
) -> Result<Option<Vec<(Category, f64)>>> {
    fn get_code_columns<'a>(model: &'a Evaluation<'_>) -> Option<[&'a [u32]; 2]> {
        model.as_encoded().and_then(|encoded| Some([encoded.truth, encoded.predicted?]))
    }
    let is_eligible = a.weights().is_none()
        && a.groups().is_none()
        && metric.inputs().contains(&InputKind::Labels);
    let Some(columns_a) = get_code_columns(a).filter(|_| is_eligible) else { return Ok(None) };
    let confusion = a.confusion()?;
    let mut sizes = BTreeMap::new();
    if let Some(columns_b) = b.and_then(get_code_columns) {
        for row in 0..a.row_count() {
            let category = [columns_a, columns_b].map(|columns| columns.map(|codes| codes[row]));
            *sizes.entry(category).or_default() += a.counts().map_or(1.0, |counts| counts.at(row));
        }
    } else {
        let cells = confusion.cells().iter();
        sizes.extend(cells.map(|cell| ([get_code_pair(confusion, cell); 2], cell.weight)));
    }
    sizes.retain(|_, size| *size > 0.0);
    let is_within_limits =
        sizes.len() <= MAX_CATEGORY_COUNT && confusion.total_weight() <= f64::from(u32::MAX);
    Ok(is_within_limits.then(|| Vec::from_iter(sizes)))
}

fn get_code_pair(confusion: &Confusion<u32>, cell: &Cell) -> CodePair {
    [cell.truth, cell.predicted].map(|index| confusion.labels()[index as usize])
}

/// Returns a confusion-matrix metric as a function of the count of each of `code_pairs`.
fn create_category_statistic<'a>(
    model: &'a Evaluation<'_>,
    code_pairs: Vec<CodePair>,
    metric: Metric,
) -> Result<Box<Statistic<'a>>> {
    let confusion = model.confusion()?;
    let cell_pairs = confusion.cells().iter().map(|cell| get_code_pair(confusion, cell));
    let index_by_pair = BTreeMap::from_iter(cell_pairs.zip(0usize..));
    let cell_indices = Vec::from_iter(code_pairs.iter().map(|pair| index_by_pair[pair]));
    let (truth, predicted): (Vec<_>, Vec<_>) =
        code_pairs.iter().map(|&[truth, predicted]| (truth, predicted)).unzip();
    Ok(Box::new(move |counts| {
        let mut cell_counts = vec![0.0; confusion.cells().len()];
        for (&cell_index, &count) in cell_indices.iter().zip(counts) {
            cell_counts[cell_index] += f64::from(count);
        }
        let resample = confusion.reweighted(&cell_counts)?;
        let mut classes = resample.class_counts().iter();
        if classes.all(|class| class.support() + class.false_positives > 0.0) {
            return Ok(transpose_undefined(resample.value(metric))?);
        }
        // A class that is absent from the resample must not count in an average.
        let categories = EncodedPredictions {
            truth: &truth,
            predicted: Some(&predicted),
            scores: None,
            ..model.as_encoded().unwrap_or_default()
        };
        evaluate_with_counts(&Evaluation::from_encoded(categories)?, metric, counts)
    }))
}

/// Returns any metric as a function of the count of each row.
pub(super) fn create_row_statistic<'a>(
    model: &'a Evaluation<'_>,
    metric: Metric,
) -> Box<Statistic<'a>> {
    if let Some(area) = model.presort_area(metric) {
        return Box::new(move |counts| Ok(transpose_undefined(area.value(counts))?));
    }
    let evaluate = move |counts: &[u32]| evaluate_with_counts(model, metric, counts);
    let Some(losses) = model.per_row(metric).filter(|_| model.weights().is_none()) else {
        return Box::new(evaluate);
    };
    Box::new(move |counts| match compute_weighted_mean(&losses, counts) {
        mean if mean.is_finite() => Ok(Ok(mean)),
        _ => evaluate(counts),
    })
}

/// Computes `metric` with each row weighted by its count: the definition behind the fast paths.
fn evaluate_with_counts(
    model: &Evaluation<'_>,
    metric: Metric,
    counts: &[u32],
) -> Result<MetricValue> {
    if counts.iter().all(|&count| count == 0) {
        return Ok(Err(Undefined::TooFewRows));
    }
    let mut weights = Vec::from_iter(counts.iter().copied().map(f64::from));
    if let Some(sample_weights) = model.weights() {
        weights.iter_mut().zip(sample_weights.iter()).for_each(|(count, weight)| *count *= weight);
    }
    let value = if let Some(encoded) = model.as_encoded() {
        Evaluation::from_encoded(encoded)?.with_weights(&weights)?.value(metric)
    } else if let Some((truth, predicted)) = model.as_values() {
        let mut truth_buffer = Vec::new();
        let mut predicted_buffer = Vec::new();
        let truth = truth.block(0..counts.len(), &mut truth_buffer);
        let predicted = predicted.block(0..counts.len(), &mut predicted_buffer);
        Evaluation::regression(truth, predicted)?.with_weights(&weights)?.value(metric)
    } else if model.counts().is_none() {
        model.select(&Resampler::expand_counts(counts))?.value(metric)
    } else {
        return Err(Error::UnsupportedCounts);
    };
    Ok(transpose_undefined(value)?)
}

/// Computes the mean of `values` weighted by `counts`, in eight partial sums so that it vectorizes.
fn compute_weighted_mean(values: &[f64], counts: &[u32]) -> f64 {
    let mut sums = [0.0; 8];
    let mut add_chunk = |values: &[f64], counts: &[u32]| {
        sums.iter_mut()
            .zip(values)
            .zip(counts)
            .for_each(|((sum, value), &count)| *sum += value * f64::from(count));
    };
    let (value_chunks, value_remainder) = values.as_chunks::<8>();
    let (count_chunks, count_remainder) = counts.as_chunks::<8>();
    value_chunks.iter().zip(count_chunks).for_each(|(values, counts)| add_chunk(values, counts));
    add_chunk(value_remainder, count_remainder);
    sums.iter().sum::<f64>() / f64::from(counts.iter().sum::<u32>())
}
