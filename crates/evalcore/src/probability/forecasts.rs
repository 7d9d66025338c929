//! The input of the probability metrics, and its validation.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use ndarray::{ArrayRef2, ArrayView2};
use outsample_base::parallel;

use crate::binary_truth::BinaryTruth;
use crate::matrix::{Matrix, validate_row};
use crate::{Column, Encoded, Error, FloatColumn, InputError, Label, Real, Result};

/// The number of values that are read at a time.
const VALUES_PER_BLOCK: usize = 2048;
/// The minimum number of values that justifies a parallel task.
const VALUES_PER_TASK: usize = 16 * VALUES_PER_BLOCK;

/// Borrowed true labels and predicted probabilities.
///
/// Each method checks the probabilities as it reads them: they lie from 0 to 1, and a row with one
/// per class sums to 1 within 0.01. Logits may be any number but NaN.
pub struct Forecasts<'a> {
    pub(super) layout: Layout<'a>,
    pub(super) weights: Option<FloatColumn<'a>>,
    pub(super) are_logits: bool,
    /// Whether a row of probabilities may have any sum.
    allows_any_row_sum: bool,
    /// Whether each column ranks the rows directly, without the softmax.
    pub(super) are_margins: bool,
    /// The column whose calibration is measured. The default is each row's most probable class.
    pub(super) calibration_column: Option<usize>,
}

pub(super) enum Layout<'a> {
    Binary { truth: BinaryTruth<'a>, values: FloatColumn<'a> },
    PerClass { truth: Cow<'a, [u32]>, values: Box<dyn Matrix + 'a> },
}

/// One validated row, of probabilities or of logits.
pub(super) enum Forecast<'a> {
    Binary { positive: bool, value: f64 },
    PerClass { class: usize, values: &'a mut [f64] },
}

impl<'a> Forecasts<'a> {
    /// Creates forecasts from the probability of the positive class, which is 1 (with 0 or -1) or
    /// `true`.
    ///
    /// # Errors
    ///
    /// If the columns differ in length, or the labels have no default positive class.
    pub fn new(
        truth: &'a (impl Column<Item: Label> + ?Sized),
        probabilities: &'a (impl Column<Item: Real> + ?Sized),
    ) -> Result<Self> {
        Self::from_binary(
            BinaryTruth::with_default_positive(truth.as_view(), None)?,
            FloatColumn::new(probabilities),
        )
    }

    /// Creates forecasts from the probability of the class `positive`, against all others.
    ///
    /// # Errors
    ///
    /// If the columns differ in length.
    pub fn for_class<L: Label + 'a>(
        truth: &'a (impl Column<Item = L> + ?Sized),
        probabilities: &'a (impl Column<Item: Real> + ?Sized),
        positive: &L,
    ) -> Result<Self> {
        let truth = BinaryTruth::with_positive(truth.as_view(), Some(positive.clone()));
        Self::from_binary(truth, FloatColumn::new(probabilities))
    }

    /// Creates forecasts from a column of probabilities for each of `classes`, in their order.
    ///
    /// # Errors
    ///
    /// If the sizes differ, a class repeats, or a true label is not among the classes.
    pub fn per_class<L: Label>(
        truth: impl Column<Item = L>,
        probabilities: &'a ArrayRef2<impl Real>,
        classes: impl Column<Item = L>,
    ) -> Result<Self> {
        let columns = encode_truth_as_columns(truth, classes, probabilities.ncols())?;
        Self::from_matrix(columns.into(), Box::new(probabilities.view()))
    }

    /// Creates forecasts from a column of probabilities for each class. `columns` holds the column
    /// index of each row's true class.
    ///
    /// # Errors
    ///
    /// If the numbers of rows differ, or an index has no column.
    pub fn from_columns(
        columns: Vec<u32>,
        probabilities: &'a ArrayRef2<impl Real>,
    ) -> Result<Self> {
        InputError::check_codes("columns", &columns, probabilities.ncols(), "a column index")?;
        Self::from_matrix(columns.into(), Box::new(probabilities.view()))
    }

    /// Creates forecasts from the probability of the code `positive`.
    pub(crate) fn from_codes(
        truth: &'a [u32],
        positive: u32,
        probabilities: FloatColumn<'a>,
        weights: Option<FloatColumn<'a>>,
    ) -> Result<Self> {
        Self::from_binary(BinaryTruth::with_positive(truth.into(), Some(positive)), probabilities)?
            .with_optional_weights(weights)
    }

    /// Creates forecasts whose `truth` holds the column index of each row's class.
    pub(crate) fn from_code_matrix(
        truth: &'a [u32],
        probabilities: ArrayView2<'a, impl Real>,
        weights: Option<FloatColumn<'a>>,
    ) -> Result<Self> {
        let expected = "a class that has a column of probabilities";
        InputError::check_codes("truth", truth, probabilities.ncols(), expected)?;
        Self::from_matrix(truth.into(), Box::new(probabilities))?.with_optional_weights(weights)
    }

    fn from_layout(layout: Layout<'a>) -> Self {
        Self {
            layout,
            weights: None,
            are_logits: false,
            allows_any_row_sum: false,
            are_margins: false,
            calibration_column: None,
        }
    }

    pub(crate) fn into_margins(self) -> Self {
        Self { are_margins: true, ..self.logits() }
    }

    pub(crate) fn with_calibration_column(self, calibration_column: Option<usize>) -> Self {
        Self { calibration_column, ..self }
    }

    fn from_binary(truth: BinaryTruth<'a>, values: FloatColumn<'a>) -> Result<Self> {
        InputError::check_length("probabilities", values.len(), truth.len())?;
        Ok(Self::from_layout(Layout::Binary { truth, values }))
    }

    fn from_matrix(truth: Cow<'a, [u32]>, values: Box<dyn Matrix + 'a>) -> Result<Self> {
        InputError::check_length("probabilities", values.row_count(), truth.len())?;
        Ok(Self::from_layout(Layout::PerClass { truth, values }))
    }

    /// Sets each row's weight. Weight 0 is an absent row, and weight k is k copies.
    ///
    /// # Errors
    ///
    /// If the length differs, or a weight is negative or not finite.
    pub fn with_weights(self, weights: &'a (impl Column<Item: Real> + ?Sized)) -> Result<Self> {
        self.with_optional_weights(Some(FloatColumn::new(weights)))
    }

    pub(super) fn with_optional_weights(self, weights: Option<FloatColumn<'a>>) -> Result<Self> {
        if let Some(weights) = weights {
            InputError::check_weights(weights, self.row_count())?;
        }
        Ok(Self { weights, ..self })
    }

    /// Interprets the values as logits, which the sigmoid or the softmax maps to probabilities.
    #[must_use]
    pub fn logits(self) -> Self {
        Self { are_logits: true, ..self }
    }

    /// Accepts rows of probabilities that do not sum to 1, and scores them without rescaling.
    #[must_use]
    pub fn allow_any_row_sum(self) -> Self {
        Self { allows_any_row_sum: true, ..self }
    }

    pub(super) fn row_count(&self) -> usize {
        match &self.layout {
            Layout::Binary { truth, .. } => truth.len(),
            Layout::PerClass { truth, .. } => truth.len(),
        }
    }

    pub(super) fn column_count(&self) -> usize {
        match &self.layout {
            Layout::Binary { .. } => 1,
            Layout::PerClass { values, .. } => values.column_count().max(1),
        }
    }

    /// Runs `job` on fixed ranges of the rows, in parallel, and returns the results in order.
    pub(super) fn map_tasks<R: Send>(
        &self,
        job: impl Fn(Range<usize>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        parallel::map_blocks(self.row_count(), VALUES_PER_TASK / self.column_count(), job)
            .into_iter()
            .collect()
    }

    /// Calls `visitor` with the index, weight and forecast of each of `rows` whose weight is above
    /// 0.
    #[inline]
    pub(super) fn visit(
        &self,
        rows: Range<usize>,
        mut visitor: impl FnMut(usize, f64, Forecast<'_>),
    ) -> Result<()> {
        let mut positive_flags = Vec::new();
        let mut buffer = Vec::new();
        let mut weights = Vec::new();
        for rows in parallel::split_range(rows, VALUES_PER_BLOCK / self.column_count()) {
            let weights = match &self.weights {
                Some(column) => column.block(rows.clone(), &mut weights),
                None => &[1.0; VALUES_PER_BLOCK],
            };
            let weighted_rows = rows.clone().zip(weights.iter().copied());
            match &self.layout {
                Layout::Binary { truth, values } => {
                    let positive_flags = truth.get_block(rows.clone(), &mut positive_flags);
                    let block = positive_flags.iter().zip(values.block(rows, &mut buffer));
                    for ((row, weight), (&positive, &value)) in weighted_rows.zip(block) {
                        if weight > 0.0 {
                            self.validate_value(row, value)?;
                            visitor(row, weight, Forecast::Binary { positive, value });
                        }
                    }
                }
                Layout::PerClass { truth, values } => {
                    let block =
                        values.copy_rows(rows, &mut buffer).chunks_exact_mut(self.column_count());
                    for ((row, weight), values) in weighted_rows.zip(block) {
                        if weight > 0.0 {
                            self.validate_class_values(row, values)?;
                            let class = truth[row] as usize;
                            visitor(row, weight, Forecast::PerClass { class, values });
                        }
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn is_valid(&self, value: f64) -> bool {
        if self.are_logits { !value.is_nan() } else { (0.0..=1.0).contains(&value) }
    }

    /// Returns the argument's name and a description of its valid values.
    fn describe_argument(&self) -> (&'static str, &'static str) {
        if self.are_logits { ("logits", "a number") } else { ("probabilities", "from 0 to 1") }
    }

    #[inline]
    fn validate_value(&self, row: usize, value: f64) -> Result<(), InputError> {
        if self.is_valid(value) {
            return Ok(());
        }
        let (argument, expected) = self.describe_argument();
        Err(InputError::Value { argument, row, column: None, value, expected })
    }

    #[inline]
    fn validate_class_values(&self, row: usize, values: &[f64]) -> Result<(), InputError> {
        /// 0.01, plus a margin for the rounding of a sum such as 0.33 + 0.33 + 0.33, also in `f32`.
        const SUM_TOLERANCE: f64 = 0.01 + f32::EPSILON as f64;
        let (argument, expected) = self.describe_argument();
        validate_row(argument, row, values, expected, |value| self.is_valid(value))?;
        let value: f64 = values.iter().sum();
        let expected = match self.are_logits {
            false if (value - 1.0).abs() > SUM_TOLERANCE && !self.allows_any_row_sum => {
                "a row that sums to 1 within 0.01"
            }
            true if values.iter().all(|&value| value == f64::NEG_INFINITY) => {
                "a row with a logit above -inf"
            }
            _ => return Ok(()),
        };
        Err(InputError::Value { argument, row, column: None, value, expected })
    }
}

/// Returns the index in `classes` of each row's true label. `classes` must have a distinct label
/// for each of `column_count` columns.
pub(crate) fn encode_truth_as_columns<L: Label>(
    truth: impl Column<Item = L>,
    classes: impl Column<Item = L>,
    column_count: usize,
) -> Result<Vec<u32>> {
    let classes = Encoded::new(classes);
    if classes.codes.len() != column_count {
        return Err(Error::ClassCountMismatch { class_count: classes.codes.len(), column_count });
    }
    let mut column_indices = vec![None; column_count];
    for (&code, column) in classes.codes.iter().zip(0..) {
        if column_indices[code as usize].replace(column).is_some() {
            let label = classes.labels[code as usize].name();
            return Err(Error::DuplicateLabel { argument: "classes", label });
        }
    }
    let Encoded { labels, mut codes } = Encoded::new(truth);
    let find_column = |label: &L| {
        let column = classes.labels.binary_search(label).ok().and_then(|code| column_indices[code]);
        column.ok_or_else(|| Error::UnknownTrueLabel { label: label.name() })
    };
    let columns = labels.iter().map(find_column).collect::<Result<Vec<u32>>>()?;
    codes.iter_mut().for_each(|code| *code = columns[*code as usize]);
    Ok(codes)
}

impl fmt::Debug for Forecasts<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Forecasts").field("rows", &self.row_count()).finish_non_exhaustive()
    }
}
