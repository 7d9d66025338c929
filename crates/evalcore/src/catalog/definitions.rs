//! The definition of every metric.
//!
//! To add a metric, add its row to the table at the end of this file and its formula to the enum of
//! its family. The compiler then points to the match that computes it, in the family's file.

use DefaultInterval::{Influence, OrderStatistics, Unavailable, Wilson};
use Family::{Contingency, Distance, Label, MedianError, Probability, Ranking, Regression};
use LabelFormula::{Counts, WeightedKappa};
use RegressionFormula::{Explained, Mean, RelativeToTruth, RootMean};

use super::average::Average::{self, Binary};
use super::direction::Direction::{self, Higher, Lower, NearZero};
use super::input_kind::InputKind;
use super::parameter::{Argument, Parameter};

/// One row of the table. [`MetricInfo`](crate::MetricInfo) documents the descriptive fields.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) formula: &'static str,
    pub(crate) family: Family,
    pub(crate) parameter: Option<Parameter>,
    pub(crate) direction: Direction,
    pub(crate) range: (f64, f64),
    pub(crate) interval: DefaultInterval,
    pub(crate) undefined: Option<&'static str>,
    pub(crate) scikit_learn: Option<&'static str>,
    pub(crate) also_called: &'static str,
}

/// The method of a metric's default confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DefaultInterval {
    /// A t interval from the rows' influence values.
    Influence,
    /// Wilson's interval. A per-class metric under an average that makes it no proportion uses
    /// `Influence` instead.
    Wilson,
    OrderStatistics,
    Unavailable,
}

/// The summary that a metric is computed from, and its formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Regression(RegressionFormula),
    /// The median absolute error, which needs all rows.
    MedianError,
    /// 1 minus the mean loss divided by that of the best constant, which needs all rows. See
    /// `regression/null_model.rs`.
    ExplainedDeviance(Loss),
    Label(LabelFormula),
    Ranking(RankingFormula),
    Probability(ProbabilityFormula),
    Contingency(ContingencyFormula),
    Distance(DistanceFormula),
}

impl Family {
    /// Returns the kinds of prediction that the formula accepts, under any average.
    pub(crate) const fn inputs(self) -> &'static [InputKind] {
        match self {
            Regression(_) | MedianError | Self::ExplainedDeviance(_) => &[InputKind::Values],
            Label(Counts(CountFormula::HammingLoss)) => &[InputKind::LabelSets],
            Label(Counts(CountFormula::Accuracy | CountFormula::Rate(..))) => {
                &[InputKind::Labels, InputKind::LabelSets]
            }
            Label(_) => &[InputKind::Labels],
            Ranking(_) | Probability(ProbabilityFormula::Mean(RowScore::Hinge)) => {
                &[InputKind::Scores]
            }
            Probability(
                ProbabilityFormula::RocAucOvr
                | ProbabilityFormula::RocAucOvo
                | ProbabilityFormula::Mean(RowScore::TopK(_)),
            ) => &[InputKind::ClassScores],
            Probability(_) => &[InputKind::Probabilities],
            Contingency(_) => &[InputKind::Clusters],
            Distance(_) => &[InputKind::Features],
        }
    }
}

/// A function of weighted sums over true and predicted values. See `regression/summary.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RegressionFormula {
    Mean(Loss),
    RootMean(Loss),
    /// The mean loss divided by the mean of `|truth|`.
    RelativeToTruth(Loss),
    /// 1 minus the mean of the term divided by the variance of the truth.
    Explained(Term),
    MaxError,
}

/// A quantity that is summed over the rows of a regression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Term {
    Loss(Loss),
    /// The squared deviation of the truth from its mean.
    TruthDeviation,
    /// The squared deviation of the error from its mean.
    ErrorDeviation,
}

/// A function of one row's true and predicted value. See `regression/loss.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(crate) enum Loss {
    Squared,
    Absolute,
    Signed,
    Relative,
    SymmetricRelative,
    SquaredLog,
    Pinball(f64),
    Poisson,
    Gamma,
    /// The Tweedie deviance of a power other than 0, 1 and 2.
    Tweedie(f64),
    AbsoluteTruth,
}

impl Loss {
    const fn from_tweedie_power(power: f64) -> Self {
        match power {
            0.0 => Self::Squared,
            1.0 => Self::Poisson,
            2.0 => Self::Gamma,
            _ => Self::Tweedie(power),
        }
    }
}

/// A function of confusion counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LabelFormula {
    Counts(CountFormula),
    /// See `classification/weighted_kappa.rs`.
    WeightedKappa(KappaWeights),
}

/// A function of each class's TP, FP, FN and TN. See `classification/formula.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CountFormula {
    Accuracy,
    ErrorRate,
    HammingLoss,
    BalancedAccuracy,
    GMean,
    Mcc,
    Kappa,
    F1OfMeans,
    LrPositive,
    LrNegative,
    Rate(Rate, Average),
}

/// A ratio of one class's TP, FP, FN and TN. See `classification/class_counts.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rate {
    Precision,
    Recall,
    Specificity,
    Npv,
    Fpr,
    Fnr,
    /// The F score with this beta.
    F(f64),
    Jaccard,
}

/// How the cost of a disagreement grows with the distance between two ordered labels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KappaWeights {
    Linear,
    Quadratic,
}

/// A function of the sorted scores. See `ranking/metrics.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RankingFormula {
    Area(Area),
    Ks,
}

/// The area under a curve of a ranking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Area {
    Roc,
    PrecisionRecall,
}

/// A function of predicted probabilities or per-class scores. See `probability/metrics.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ProbabilityFormula {
    Mean(RowScore),
    /// See `probability/null_model.rs`.
    ExplainedDeviance(RowScore),
    Ece,
    RocAucOvr,
    RocAucOvo,
}

/// A function of one row's true class and probabilities. See `probability/mean.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RowScore {
    LogLoss,
    ClippedLogLoss(f64),
    Brier,
    Hinge,
    TopK(usize),
}

/// A function of the contingency table. See `clustering/external.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ContingencyFormula {
    Rand,
    AdjustedRand,
    MutualInfo,
    NormalizedMutualInfo,
    AdjustedMutualInfo,
    Homogeneity,
    Completeness,
    VMeasure,
    FowlkesMallows,
}

/// A function of the distances between rows. See `clustering/internal.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DistanceFormula {
    Silhouette,
    CalinskiHarabasz,
    DaviesBouldin,
}

/// Declares `Metric` and the exhaustive matches over it from one table, so that none can omit a
/// metric. A row is `Variant(field: Type = typical value): "title" => definition`.
macro_rules! define_metrics {
    ($(
        $variant:ident $(($($field:ident: $type:ty = $typical:expr),+))?: $title:literal
            => $definition:expr,
    )*) => {
        /// A metric, with its average and its parameter where it has them.
        ///
        /// It parses from its name, and displays as it.
        ///
        /// ```
        /// use evalcore::{Average, Direction, Metric};
        ///
        /// let metric: Metric = "fbeta_macro@2".parse()?;
        /// assert_eq!(metric, Metric::Fbeta(Average::Macro, 2.0));
        /// assert_eq!(metric.direction(), Direction::Higher);
        /// # Ok::<(), evalcore::ParseMetricError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[cfg_attr(
            feature = "serde",
            derive(serde::Serialize, serde::Deserialize),
            serde(into = "String", try_from = "String")
        )]
        #[non_exhaustive]
        pub enum Metric {
            $(#[doc = concat!($title, ".")] $variant $(($($type),+))?,)*
        }

        impl Metric {
            /// Every metric, with typical arguments, in the order of the reference page.
            pub(super) const ALL: &[Self] = &[$(Self::$variant $(($($typical),+))?),*];

            #[inline]
            pub(crate) const fn definition(self) -> Definition {
                match self {
                    $(Self::$variant $(($($field),+))? => $definition,)*
                }
            }

            pub(super) const fn title(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $title,)*
                }
            }

            /// Replaces the metric's average and its parameter, where it has one and one is given.
            pub(super) fn with_arguments(self, average: Option<Average>, text: Option<&str>) -> Self {
                match self {
                    $(Self::$variant $(($($field),+))?
                        => Self::$variant $(($($field.replace(average, text)),+))?,)*
                }
            }
        }
    };
}

const UNIT: (f64, f64) = (0.0, 1.0);
const SIGNED: (f64, f64) = (-1.0, 1.0);
const NON_NEGATIVE: (f64, f64) = (0.0, f64::INFINITY);
const AT_MOST_ONE: (f64, f64) = (f64::NEG_INFINITY, 1.0);
const UNBOUNDED: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

define_metrics! {
    Mse: "Mean squared error" => Definition {
        name: "mse", formula: "mean of e²",
        family: Regression(Mean(Loss::Squared)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: None, scikit_learn: Some("mean_squared_error"), also_called: "",
    },
    Rmse: "Root mean squared error" => Definition {
        name: "rmse", formula: "√mse",
        family: Regression(RootMean(Loss::Squared)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: None, scikit_learn: Some("root_mean_squared_error"), also_called: "",
    },
    Mae: "Mean absolute error" => Definition {
        name: "mae", formula: "mean of |e|",
        family: Regression(Mean(Loss::Absolute)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: None, scikit_learn: Some("mean_absolute_error"), also_called: "",
    },
    R2: "Coefficient of determination" => Definition {
        name: "r2", formula: "1 - mse / variance of y",
        family: Regression(Explained(Term::Loss(Loss::Squared))), parameter: None,
        direction: Higher, range: AT_MOST_ONE, interval: Influence,
        undefined: Some("the truth is constant"), scikit_learn: Some("r2_score"), also_called: "r_squared rsq",
    },
    Mape: "Mean absolute percentage error, as a fraction" => Definition {
        name: "mape", formula: "mean of |e| / |y|",
        family: Regression(Mean(Loss::Relative)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a true value is 0"), scikit_learn: Some("mean_absolute_percentage_error"), also_called: "",
    },
    Msle: "Mean squared logarithmic error" => Definition {
        name: "msle", formula: "mean of (ln(1 + ŷ) - ln(1 + y))²",
        family: Regression(Mean(Loss::SquaredLog)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a value is at or below -1"), scikit_learn: Some("mean_squared_log_error"), also_called: "",
    },
    Rmsle: "Root mean squared logarithmic error" => Definition {
        name: "rmsle", formula: "√msle",
        family: Regression(RootMean(Loss::SquaredLog)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a value is at or below -1"), scikit_learn: Some("root_mean_squared_log_error"), also_called: "",
    },
    MedianAe: "Median absolute error" => Definition {
        name: "median_ae", formula: "median of |e|",
        family: MedianError, parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: OrderStatistics,
        undefined: None, scikit_learn: Some("median_absolute_error"), also_called: "medae",
    },
    MaxError: "Maximum absolute error" => Definition {
        name: "max_error", formula: "largest |e|",
        family: Regression(RegressionFormula::MaxError), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Unavailable,
        undefined: None, scikit_learn: Some("max_error"), also_called: "",
    },
    MeanError: "Mean of prediction minus truth" => Definition {
        name: "mean_error", formula: "mean of e",
        family: Regression(Mean(Loss::Signed)), parameter: None,
        direction: NearZero, range: UNBOUNDED, interval: Influence,
        undefined: None, scikit_learn: None, also_called: "bias",
    },
    ExplainedVariance: "R² with the mean error removed" => Definition {
        name: "explained_variance", formula: "1 - variance of e / variance of y",
        family: Regression(Explained(Term::ErrorDeviation)), parameter: None,
        direction: Higher, range: AT_MOST_ONE, interval: Influence,
        undefined: Some("the truth is constant"), scikit_learn: Some("explained_variance_score"), also_called: "",
    },
    Smape: "Symmetric mean absolute percentage error" => Definition {
        name: "smape", formula: "mean of 2|e| / (|y| + |ŷ|), 0 where both are 0",
        family: Regression(Mean(Loss::SymmetricRelative)), parameter: None,
        direction: Lower, range: (0.0, 2.0), interval: Influence,
        undefined: None, scikit_learn: None, also_called: "",
    },
    Wape: "Weighted absolute percentage error" => Definition {
        name: "wape", formula: "Σ|e| / Σ|y|",
        family: Regression(RelativeToTruth(Loss::Absolute)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("every true value is 0"), scikit_learn: None, also_called: "wmape",
    },
    Pinball(quantile: f64 = 0.5): "Pinball loss of a quantile from 0 to 1" => Definition {
        name: "pinball@Q", formula: "mean of Q|e| where ŷ < y, else (1 - Q)|e|",
        family: Regression(Mean(Loss::Pinball(quantile))), parameter: Some(Parameter::Quantile(quantile)),
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: None, scikit_learn: Some("mean_pinball_loss"), also_called: "quantile_loss",
    },
    PoissonDeviance: "Mean Poisson deviance" => Definition {
        name: "poisson_deviance", formula: "mean of 2(y ln(y / ŷ) - y + ŷ)",
        family: Regression(Mean(Loss::Poisson)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a y is negative or a ŷ is not above 0"), scikit_learn: Some("mean_poisson_deviance"), also_called: "",
    },
    GammaDeviance: "Mean gamma deviance" => Definition {
        name: "gamma_deviance", formula: "mean of 2(ln(ŷ / y) + y / ŷ - 1)",
        family: Regression(Mean(Loss::Gamma)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a value is not above 0"), scikit_learn: Some("mean_gamma_deviance"), also_called: "",
    },
    TweedieDeviance(power: f64 = 1.5): "Mean Tweedie deviance of a power that is at most 0 or at least 1" => Definition {
        name: "tweedie_deviance@P", formula: "mean of 2(max(y, 0)^(2-P) / ((1-P)(2-P)) - yŷ^(1-P) / (1-P) + ŷ^(2-P) / (2-P)), or its limit",
        family: Regression(Mean(Loss::from_tweedie_power(power))), parameter: Some(Parameter::Power(power)),
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a ŷ ≤ 0 with P ≠ 0, a y < 0 with P ≥ 1, or a y = 0 with P ≥ 2"), scikit_learn: Some("mean_tweedie_deviance"), also_called: "",
    },
    D2Tweedie(power: f64 = 1.5): "Fraction of the Tweedie deviance explained" => Definition {
        name: "d2_tweedie@P", formula: "1 - tweedie_deviance / that of the mean of y",
        family: Family::ExplainedDeviance(Loss::from_tweedie_power(power)), parameter: Some(Parameter::Power(power)),
        direction: Higher, range: AT_MOST_ONE, interval: Influence,
        undefined: Some("the truth is constant, or either deviance is undefined"), scikit_learn: Some("d2_tweedie_score"), also_called: "",
    },
    D2Pinball(quantile: f64 = 0.5): "Fraction of the pinball loss explained" => Definition {
        name: "d2_pinball@Q", formula: "1 - pinball / that of the Q quantile of y",
        family: Family::ExplainedDeviance(Loss::Pinball(quantile)), parameter: Some(Parameter::Quantile(quantile)),
        direction: Higher, range: AT_MOST_ONE, interval: Influence,
        undefined: Some("the truth is constant, or Q is 0 or 1"), scikit_learn: Some("d2_pinball_score"), also_called: "",
    },
    D2AbsoluteError: "Fraction of the absolute error explained" => Definition {
        name: "d2_absolute_error", formula: "1 - mae / that of the median of y",
        family: Family::ExplainedDeviance(Loss::Pinball(0.5)), parameter: None,
        direction: Higher, range: AT_MOST_ONE, interval: Influence,
        undefined: Some("the truth is constant"), scikit_learn: Some("d2_absolute_error_score"), also_called: "",
    },
    Accuracy: "Fraction of rows predicted exactly" => Definition {
        name: "accuracy", formula: "correct rows / rows",
        family: Label(Counts(CountFormula::Accuracy)), parameter: None,
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: None, scikit_learn: Some("accuracy_score"), also_called: "acc subset_accuracy exact_match",
    },
    ErrorRate: "Fraction of rows predicted incorrectly" => Definition {
        name: "error_rate", formula: "incorrect rows / rows",
        family: Label(Counts(CountFormula::ErrorRate)), parameter: None,
        direction: Lower, range: UNIT, interval: Wilson,
        undefined: None, scikit_learn: Some("zero_one_loss"), also_called: "error",
    },
    BalancedAccuracy: "Mean of the true classes' recalls" => Definition {
        name: "balanced_accuracy", formula: "mean of TP / (TP + FN) over the true classes",
        family: Label(Counts(CountFormula::BalancedAccuracy)), parameter: None,
        direction: Higher, range: UNIT, interval: Influence,
        undefined: None, scikit_learn: Some("balanced_accuracy_score"), also_called: "",
    },
    GMean: "Geometric mean of the true classes' recalls" => Definition {
        name: "g_mean", formula: "geometric mean of TP / (TP + FN) over the true classes",
        family: Label(Counts(CountFormula::GMean)), parameter: None,
        direction: Higher, range: UNIT, interval: Influence,
        undefined: None, scikit_learn: None, also_called: "geometric_mean_score",
    },
    Mcc: "Matthews' correlation coefficient" => Definition {
        name: "mcc", formula: "correlation of the true and the predicted class indicators",
        family: Label(Counts(CountFormula::Mcc)), parameter: None,
        direction: Higher, range: SIGNED, interval: Influence,
        undefined: Some("either side has one class"), scikit_learn: Some("matthews_corrcoef"), also_called: "matthews phi",
    },
    Kappa: "Cohen's kappa" => Definition {
        name: "kappa", formula: "(accuracy - chance) / (1 - chance)",
        family: Label(Counts(CountFormula::Kappa)), parameter: None,
        direction: Higher, range: SIGNED, interval: Influence,
        undefined: Some("both sides hold one and the same class"), scikit_learn: Some("cohen_kappa_score"), also_called: "",
    },
    KappaLinear: "Cohen's kappa with linear weights, for ordered labels" => Definition {
        name: "kappa_linear", formula: "1 - mean |i - j| / its expectation by chance",
        family: Label(WeightedKappa(KappaWeights::Linear)), parameter: None,
        direction: Higher, range: SIGNED, interval: Influence,
        undefined: Some("both sides hold one and the same class"), scikit_learn: Some("cohen_kappa_score(weights=\"linear\")"), also_called: "",
    },
    KappaQuadratic: "Cohen's kappa with quadratic weights, for ordered labels" => Definition {
        name: "kappa_quadratic", formula: "1 - mean (i - j)² / its expectation by chance",
        family: Label(WeightedKappa(KappaWeights::Quadratic)), parameter: None,
        direction: Higher, range: SIGNED, interval: Influence,
        undefined: Some("both sides hold one and the same class"), scikit_learn: Some("cohen_kappa_score(weights=\"quadratic\")"), also_called: "qwk",
    },
    F1OfMeans: "F1 of macro precision and macro recall" => Definition {
        name: "f1_of_means", formula: "2PR / (P + R) of precision_macro and recall_macro",
        family: Label(Counts(CountFormula::F1OfMeans)), parameter: None,
        direction: Higher, range: UNIT, interval: Influence,
        undefined: None, scikit_learn: None, also_called: "",
    },
    LrPositive: "Positive likelihood ratio" => Definition {
        name: "lr_positive", formula: "recall / fpr",
        family: Label(Counts(CountFormula::LrPositive)), parameter: None,
        direction: Higher, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("there are no positives or no false positives"), scikit_learn: Some("class_likelihood_ratios"), also_called: "positive_likelihood_ratio",
    },
    LrNegative: "Negative likelihood ratio" => Definition {
        name: "lr_negative", formula: "fnr / specificity",
        family: Label(Counts(CountFormula::LrNegative)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("there are no positives or no true negatives"), scikit_learn: Some("class_likelihood_ratios"), also_called: "negative_likelihood_ratio",
    },
    Precision(average: Average = Binary): "Positive predictive value" => Definition {
        name: "precision", formula: "TP / (TP + FP)",
        family: Label(Counts(CountFormula::Rate(Rate::Precision, average))), parameter: None,
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: Some("no row is predicted positive"), scikit_learn: Some("precision_score"), also_called: "ppv",
    },
    Recall(average: Average = Binary): "True positive rate" => Definition {
        name: "recall", formula: "TP / (TP + FN)",
        family: Label(Counts(CountFormula::Rate(Rate::Recall, average))), parameter: None,
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: Some("there are no positives"), scikit_learn: Some("recall_score"), also_called: "sensitivity tpr",
    },
    Specificity(average: Average = Binary): "True negative rate" => Definition {
        name: "specificity", formula: "TN / (TN + FP)",
        family: Label(Counts(CountFormula::Rate(Rate::Specificity, average))), parameter: None,
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: Some("there are no negatives"), scikit_learn: None, also_called: "tnr",
    },
    Npv(average: Average = Binary): "Negative predictive value" => Definition {
        name: "npv", formula: "TN / (TN + FN)",
        family: Label(Counts(CountFormula::Rate(Rate::Npv, average))), parameter: None,
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: Some("no row is predicted negative"), scikit_learn: None, also_called: "",
    },
    Fpr(average: Average = Binary): "False positive rate" => Definition {
        name: "fpr", formula: "FP / (FP + TN)",
        family: Label(Counts(CountFormula::Rate(Rate::Fpr, average))), parameter: None,
        direction: Lower, range: UNIT, interval: Wilson,
        undefined: Some("there are no negatives"), scikit_learn: None, also_called: "false_positive_rate fallout",
    },
    Fnr(average: Average = Binary): "False negative rate" => Definition {
        name: "fnr", formula: "FN / (FN + TP)",
        family: Label(Counts(CountFormula::Rate(Rate::Fnr, average))), parameter: None,
        direction: Lower, range: UNIT, interval: Wilson,
        undefined: Some("there are no positives"), scikit_learn: None, also_called: "false_negative_rate miss_rate",
    },
    F1(average: Average = Binary): "Harmonic mean of precision and recall" => Definition {
        name: "f1", formula: "2TP / (2TP + FP + FN)",
        family: Label(Counts(CountFormula::Rate(Rate::F(1.0), average))), parameter: None,
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: Some("the class occurs on neither side"), scikit_learn: Some("f1_score"), also_called: "f_score f_measure dice",
    },
    Fbeta(average: Average = Binary, beta: f64 = 2.0): "F score that weights recall beta times as much as precision" => Definition {
        name: "fbeta@B", formula: "(1 + B²)TP / ((1 + B²)TP + FP + B²FN)",
        family: Label(Counts(CountFormula::Rate(Rate::F(beta), average))), parameter: Some(Parameter::Beta(beta)),
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: Some("the class occurs on neither side"), scikit_learn: Some("fbeta_score"), also_called: "f2",
    },
    Jaccard(average: Average = Binary): "Intersection over union" => Definition {
        name: "jaccard", formula: "TP / (TP + FP + FN)",
        family: Label(Counts(CountFormula::Rate(Rate::Jaccard, average))), parameter: None,
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: Some("the class occurs on neither side"), scikit_learn: Some("jaccard_score"), also_called: "iou",
    },
    RocAuc: "Area under the ROC curve" => Definition {
        name: "roc_auc", formula: "probability that a positive outscores a negative, a tie counting half",
        family: Ranking(RankingFormula::Area(Area::Roc)), parameter: None,
        direction: Higher, range: UNIT, interval: Influence,
        undefined: Some("the truth has one class"), scikit_learn: Some("roc_auc_score"), also_called: "auc auroc",
    },
    AveragePrecision: "Area under the precision-recall curve, without interpolation" => Definition {
        name: "average_precision", formula: "Σ increase in recall × precision, over the thresholds",
        family: Ranking(RankingFormula::Area(Area::PrecisionRecall)), parameter: None,
        direction: Higher, range: UNIT, interval: Influence,
        undefined: Some("there are no positives"), scikit_learn: Some("average_precision_score"), also_called: "ap pr_auc auprc",
    },
    Ks: "Kolmogorov-Smirnov statistic" => Definition {
        name: "ks", formula: "largest |recall - fpr| over the thresholds",
        family: Ranking(RankingFormula::Ks), parameter: None,
        direction: Higher, range: UNIT, interval: Unavailable,
        undefined: Some("the truth has one class"), scikit_learn: None, also_called: "",
    },
    LogLoss: "Cross-entropy, in nats" => Definition {
        name: "log_loss", formula: "mean of -ln p of the true class",
        family: Probability(ProbabilityFormula::Mean(RowScore::LogLoss)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a true class has probability 0"), scikit_learn: Some("log_loss"), also_called: "cross_entropy nll",
    },
    ClippedLogLoss(clip: f64 = 1e-15): "Log loss with clipped probabilities" => Definition {
        name: "log_loss@CLIP", formula: "log_loss with p clipped to between CLIP and 1 - CLIP",
        family: Probability(ProbabilityFormula::Mean(RowScore::ClippedLogLoss(clip))), parameter: Some(Parameter::Clip(clip)),
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: None, scikit_learn: None, also_called: "",
    },
    Brier: "Squared error of the probabilities" => Definition {
        name: "brier", formula: "mean of (p - y)²; above two classes, summed over them",
        family: Probability(ProbabilityFormula::Mean(RowScore::Brier)), parameter: None,
        direction: Lower, range: (0.0, 2.0), interval: Influence,
        undefined: None, scikit_learn: Some("brier_score_loss"), also_called: "brier_score",
    },
    D2LogLoss: "Fraction of the log loss explained: McFadden's pseudo-R²" => Definition {
        name: "d2_log_loss", formula: "1 - log_loss / that of the class frequencies",
        family: Probability(ProbabilityFormula::ExplainedDeviance(RowScore::LogLoss)), parameter: None,
        direction: Higher, range: AT_MOST_ONE, interval: Influence,
        undefined: Some("the truth has one class, or a true class has probability 0"), scikit_learn: Some("d2_log_loss_score"), also_called: "mcfadden_r2",
    },
    D2Brier: "Fraction of the Brier score explained" => Definition {
        name: "d2_brier", formula: "1 - brier / that of the class frequencies",
        family: Probability(ProbabilityFormula::ExplainedDeviance(RowScore::Brier)), parameter: None,
        direction: Higher, range: AT_MOST_ONE, interval: Influence,
        undefined: Some("the truth has one class"), scikit_learn: Some("d2_brier_score"), also_called: "brier_skill_score",
    },
    Hinge: "Hinge loss of decision values, or of the log-odds of probabilities" => Definition {
        name: "hinge", formula: "mean of max(0, 1 - margin); with a score per class, margin = true class's - highest other",
        family: Probability(ProbabilityFormula::Mean(RowScore::Hinge)), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Influence,
        undefined: Some("a true class has probability 0"), scikit_learn: Some("hinge_loss"), also_called: "",
    },
    Ece: "Expected calibration error" => Definition {
        name: "ece", formula: "mean |frequency - p| over ten bins of equal width; above two classes, of the top label",
        family: Probability(ProbabilityFormula::Ece), parameter: None,
        direction: Lower, range: UNIT, interval: Influence,
        undefined: None, scikit_learn: None, also_called: "calibration_error",
    },
    RocAucOvr: "AUC of each class against the rest" => Definition {
        name: "roc_auc_ovr", formula: "mean of roc_auc over the classes",
        family: Probability(ProbabilityFormula::RocAucOvr), parameter: None,
        direction: Higher, range: UNIT, interval: Influence,
        undefined: Some("the truth has one class"), scikit_learn: Some("roc_auc_score(multi_class=\"ovr\")"), also_called: "",
    },
    RocAucOvo: "AUC of each class against each other" => Definition {
        name: "roc_auc_ovo", formula: "mean of roc_auc over the ordered pairs of classes",
        family: Probability(ProbabilityFormula::RocAucOvo), parameter: None,
        direction: Higher, range: UNIT, interval: Influence,
        undefined: Some("the truth has one class"), scikit_learn: Some("roc_auc_score(multi_class=\"ovo\")"), also_called: "",
    },
    TopK(k: usize = 2): "Top-k accuracy" => Definition {
        name: "top_k@K", formula: "fraction of rows whose class is among the K highest scores; a tie at rank K counts fractionally",
        family: Probability(ProbabilityFormula::Mean(RowScore::TopK(k))), parameter: Some(Parameter::Rank(k)),
        direction: Higher, range: UNIT, interval: Wilson,
        undefined: None, scikit_learn: Some("top_k_accuracy_score"), also_called: "top_k_accuracy top5",
    },
    HammingLoss: "Fraction of incorrect (row, label) pairs" => Definition {
        name: "hamming_loss", formula: "(FP + FN) / (rows × labels)",
        family: Label(Counts(CountFormula::HammingLoss)), parameter: None,
        direction: Lower, range: UNIT, interval: Influence,
        undefined: Some("no label occurs"), scikit_learn: Some("hamming_loss"), also_called: "",
    },
    Rand: "Rand index" => Definition {
        name: "rand", formula: "fraction of the pairs of rows on which the partitions agree",
        family: Contingency(ContingencyFormula::Rand), parameter: None,
        direction: Higher, range: UNIT, interval: Unavailable,
        undefined: Some("the weights are not integers"), scikit_learn: Some("rand_score"), also_called: "rand_index",
    },
    AdjustedRand: "Rand index adjusted for chance" => Definition {
        name: "adjusted_rand", formula: "(rand - chance) / (1 - chance)",
        family: Contingency(ContingencyFormula::AdjustedRand), parameter: None,
        direction: Higher, range: (-0.5, 1.0), interval: Unavailable,
        undefined: Some("the weights are not integers"), scikit_learn: Some("adjusted_rand_score"), also_called: "ari",
    },
    MutualInfo: "Mutual information, in nats" => Definition {
        name: "mutual_info", formula: "Σ p(i, j) ln(p(i, j) / (p(i) p(j)))",
        family: Contingency(ContingencyFormula::MutualInfo), parameter: None,
        direction: Higher, range: NON_NEGATIVE, interval: Unavailable,
        undefined: None, scikit_learn: Some("mutual_info_score"), also_called: "mi",
    },
    NormalizedMutualInfo: "Mutual information over the mean entropy" => Definition {
        name: "normalized_mutual_info", formula: "mutual_info / mean of the two entropies",
        family: Contingency(ContingencyFormula::NormalizedMutualInfo), parameter: None,
        direction: Higher, range: UNIT, interval: Unavailable,
        undefined: None, scikit_learn: Some("normalized_mutual_info_score"), also_called: "nmi",
    },
    AdjustedMutualInfo: "Mutual information adjusted for chance" => Definition {
        name: "adjusted_mutual_info", formula: "(mutual_info - chance) / (mean entropy - chance)",
        family: Contingency(ContingencyFormula::AdjustedMutualInfo), parameter: None,
        direction: Higher, range: AT_MOST_ONE, interval: Unavailable,
        undefined: Some("the weights are not integers"), scikit_learn: Some("adjusted_mutual_info_score"), also_called: "ami",
    },
    Homogeneity: "Degree to which each cluster contains one class" => Definition {
        name: "homogeneity", formula: "mutual_info / entropy of the truth",
        family: Contingency(ContingencyFormula::Homogeneity), parameter: None,
        direction: Higher, range: UNIT, interval: Unavailable,
        undefined: None, scikit_learn: Some("homogeneity_score"), also_called: "",
    },
    Completeness: "Degree to which each class lies in one cluster" => Definition {
        name: "completeness", formula: "mutual_info / entropy of the clusters",
        family: Contingency(ContingencyFormula::Completeness), parameter: None,
        direction: Higher, range: UNIT, interval: Unavailable,
        undefined: None, scikit_learn: Some("completeness_score"), also_called: "",
    },
    VMeasure: "Harmonic mean of homogeneity and completeness" => Definition {
        name: "v_measure", formula: "2hc / (h + c)",
        family: Contingency(ContingencyFormula::VMeasure), parameter: None,
        direction: Higher, range: UNIT, interval: Unavailable,
        undefined: None, scikit_learn: Some("v_measure_score"), also_called: "",
    },
    FowlkesMallows: "Geometric mean of precision and recall over pairs of rows" => Definition {
        name: "fowlkes_mallows", formula: "pairs together in both / √(in the truth × in the clusters)",
        family: Contingency(ContingencyFormula::FowlkesMallows), parameter: None,
        direction: Higher, range: UNIT, interval: Unavailable,
        undefined: Some("the weights are not integers"), scikit_learn: Some("fowlkes_mallows_score"), also_called: "fmi",
    },
    Silhouette: "Mean silhouette coefficient" => Definition {
        name: "silhouette", formula: "mean of (b - a) / max(a, b); 0 for a row alone in its cluster",
        family: Distance(DistanceFormula::Silhouette), parameter: None,
        direction: Higher, range: SIGNED, interval: Unavailable,
        undefined: Some("there is one cluster; the weights are not integers"), scikit_learn: Some("silhouette_score"), also_called: "",
    },
    CalinskiHarabasz: "Ratio of between-cluster to within-cluster dispersion" => Definition {
        name: "calinski_harabasz", formula: "(between / (k - 1)) / (within / (n - k))",
        family: Distance(DistanceFormula::CalinskiHarabasz), parameter: None,
        direction: Higher, range: NON_NEGATIVE, interval: Unavailable,
        undefined: Some("there is one cluster, or no variance within clusters; the weights are not integers"), scikit_learn: Some("calinski_harabasz_score"), also_called: "",
    },
    DaviesBouldin: "Mean similarity of each cluster to its most similar one" => Definition {
        name: "davies_bouldin", formula: "mean over i of the largest (s(i) + s(j)) / d(i, j)",
        family: Distance(DistanceFormula::DaviesBouldin), parameter: None,
        direction: Lower, range: NON_NEGATIVE, interval: Unavailable,
        undefined: Some("there is one cluster, or two centroids coincide"), scikit_learn: Some("davies_bouldin_score"), also_called: "",
    },
}
