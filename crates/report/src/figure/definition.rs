use super::heat_map::HeatMap;
use super::plot::{Mark, Plot};
use crate::number_format::format_count;

const MAX_STEM_LENGTH: usize = 48;

/// A chart with a title, a caption and a file stem.
///
/// Constructors never fail. Values that are not finite, or beyond ±1e300, are omitted, and columns
/// of unequal length are truncated to the shorter one. If there are too many models, classes or
/// features to be legible, the figure shows a subset and its caption says which.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Figure {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "deserialize_stem"))]
    pub(crate) stem: String,
    title: String,
    caption: String,
    pub(crate) chart: Chart,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(crate) enum Chart {
    Plot(Plot),
    Grid(Vec<Plot>),
    HeatMap(
        #[cfg_attr(feature = "serde", serde(deserialize_with = "HeatMap::deserialize_checked"))]
        HeatMap,
    ),
    Ranks {
        /// Each model's name and mean rank, best first.
        mean_ranks: Vec<(String, f64)>,
        #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
        critical_difference: f64,
    },
}

impl Figure {
    pub(super) fn new(
        stem: &str,
        title: impl Into<String>,
        caption: impl Into<String>,
        chart: Chart,
    ) -> Self {
        Self { stem: sanitize_stem(stem), title: title.into(), caption: caption.into(), chart }
    }

    /// Returns the file name without its extension. It has only letters, digits, `_` and `-`.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// Returns the title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Returns the caption, which explains how to interpret the figure.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// Appends `subject`, such as a model's name, to the title and the file stem.
    pub fn of(self, subject: impl AsRef<str>) -> Self {
        let subject = subject.as_ref();
        let stem = format!("{}-{subject}", self.stem);
        let title = format!("{}: {subject}", self.title);
        self.with_file_stem(stem).with_title(title)
    }

    /// Replaces the title.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Replaces the file stem with a sanitized form of `stem`.
    pub fn with_file_stem(self, stem: impl AsRef<str>) -> Self {
        Self { stem: sanitize_stem(stem.as_ref()), ..self }
    }

    /// Appends `sentence` to the caption if `condition` is true.
    pub(super) fn with_note_if(mut self, condition: bool, sentence: &str) -> Self {
        if condition {
            self.caption = format!("{} {sentence}", self.caption);
        }
        self
    }

    /// Appends a sentence such as "It shows the first 12 of 100 curves." if `total_count` exceeds
    /// `max_count`. In that example, `criterion` is "first" and `plural_noun` is "curves".
    pub(super) fn with_truncation_note(
        self,
        criterion: &str,
        max_count: usize,
        total_count: usize,
        plural_noun: &str,
    ) -> Self {
        let sentence = format!(
            "It shows the {criterion} {} of {} {plural_noun}.",
            format_count(max_count as f64),
            format_count(total_count as f64),
        );
        self.with_note_if(total_count > max_count, &sentence)
    }

    /// Appends an explanation of the shading if any layer is a two-dimensional histogram.
    pub(super) fn with_binning_note(self) -> Self {
        let plots = match &self.chart {
            Chart::Plot(plot) => std::slice::from_ref(plot),
            Chart::Grid(plots) => plots,
            Chart::HeatMap(_) | Chart::Ranks { .. } => &[],
        };
        let mut layers = plots.iter().flat_map(|plot| &plot.layers);
        let is_binned = layers.any(|layer| matches!(layer.mark, Mark::Tiles { .. }));
        self.with_note_if(is_binned, "Rows are binned: the stronger a tile, the more it holds.")
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Joins the words of `text` with `-`, in lower case because some file systems ignore case.
fn sanitize_stem(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|character| !is_word_character(character));
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if stem.is_empty() { "figure".into() } else { stem.chars().take(MAX_STEM_LENGTH).collect() }
}

/// Rejects a stem that is not a plain file name, because callers join it to an output directory.
#[cfg(feature = "serde")]
fn deserialize_stem<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    use serde::de::{Deserialize, Error, Unexpected};

    let stem = String::deserialize(deserializer)?;
    let is_allowed = |character| is_word_character(character) || character == '-';
    if stem.is_empty() || !stem.chars().all(is_allowed) {
        let expected = "a file stem of letters, digits, `_` and `-`";
        return Err(Error::invalid_value(Unexpected::Str(&stem), &expected));
    }
    Ok(stem)
}
