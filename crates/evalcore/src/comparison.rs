//! The result of comparing two models, whatever the test.

use crate::significance::{PairedTTest, wilcoxon};
use crate::{Column, Estimate, FloatColumn, Level, Real, Result, Undefined, transpose_undefined};

/// The difference between two models in one metric: on a test set, over splits or over data sets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Comparison {
    /// The first model's value minus the second's, with its confidence interval.
    pub difference: Estimate,
    /// The two-sided p-value of the null hypothesis that the true difference is 0.
    pub p_value: Result<f64, Undefined>,
    /// The test that gave `p_value`.
    pub test: PairedTest,
}

/// A significance test of two models on the same rows, splits or data sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum PairedTest {
    /// The exact McNemar test, for accuracy and the error rate of independent, unweighted rows.
    Mcnemar,
    /// DeLong's test, for ROC AUC.
    Delong,
    /// The t test on the differences of the rows' influence values.
    Influence,
    /// The t test on the differences of the jackknife pseudo-values of an average over classes.
    Jackknife,
    /// The t test on the influence values of out-of-fold rows, with an inflated variance.
    CvInfluence,
    /// Nadeau and Bengio's corrected resampled t test, for scores on the same splits.
    CorrectedT,
    /// Wilcoxon's signed-rank test, for scores on independent data sets.
    Wilcoxon,
    /// A permutation test that swaps the two models' predictions.
    Permutation,
}

impl PairedTest {
    /// Returns the name that identifies the test in reports and in serialized results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mcnemar => "mcnemar",
            Self::Delong => "delong",
            Self::Influence => "influence",
            Self::Jackknife => "jackknife",
            Self::CvInfluence => "cv_influence",
            Self::CorrectedT => "corrected_t",
            Self::Wilcoxon => "wilcoxon",
            Self::Permutation => "permutation",
        }
    }
}

impl Comparison {
    /// Compares the scores `a` and `b` of two learners on the same splits by the corrected
    /// resampled t test.
    ///
    /// # Errors
    ///
    /// As [`PairedTTest::corrected`], which also defines `test_to_train`.
    pub fn from_split_scores(
        a: impl Column<Item: Real>,
        b: impl Column<Item: Real>,
        test_to_train: f64,
        level: Level,
    ) -> Result<Self> {
        let t_test = PairedTTest::corrected(a, b, test_to_train)?;
        let interval = transpose_undefined(t_test.interval(level))?;
        Ok(Self {
            difference: Estimate { value: t_test.difference(), interval },
            p_value: transpose_undefined(t_test.test())?.map(|result| result.p_value),
            test: PairedTest::CorrectedT,
        })
    }

    /// Compares the scores `a` and `b` of two learners on independent data sets by Wilcoxon's
    /// signed-rank test. The difference is that of the means. It has no interval, because the data
    /// sets' scores are not on one scale.
    ///
    /// # Errors
    ///
    /// As [`wilcoxon`].
    pub fn from_dataset_scores(
        a: impl Column<Item: Real>,
        b: impl Column<Item: Real>,
    ) -> Result<Self> {
        let p_value = transpose_undefined(wilcoxon(&a, &b))?.map(|result| result.p_value);
        let mean = |scores: FloatColumn<'_>| scores.iter().sum::<f64>() / scores.len() as f64;
        let value = mean(FloatColumn::new(&a)) - mean(FloatColumn::new(&b));
        let difference = Estimate { value, interval: Err(Undefined::NoDefaultInterval) };
        Ok(Self { difference, p_value, test: PairedTest::Wilcoxon })
    }
}
