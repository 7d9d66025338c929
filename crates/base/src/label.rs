use std::fmt::Debug;
use std::hash::Hash;

/// A class or a cluster: an integer, a `bool`, a `char`, a string, or your own enum.
///
/// An enum needs only `impl Label for MyEnum {}`. Labels are listed in the order of their `Ord`.
pub trait Label: Clone + Ord + Hash + Debug + Send + Sync {
    /// Returns the text that a report displays for the label.
    fn name(&self) -> String {
        format!("{self:?}")
    }

    /// Returns the label as an integer, if it is one.
    ///
    /// Integers are encoded with a lookup table instead of a hash map, and 1 with 0 or -1 is the
    /// positive class. An implementation must keep the order of the labels, and keep them distinct.
    #[inline]
    fn as_integer(&self) -> Option<i64> {
        None
    }

    /// Returns the index in the distinct `labels` of the default positive class:
    /// 1 with 0 or -1, or `true`. `Some(None)` if that class could be positive but is absent, and
    /// `None` if the caller has to name one.
    fn find_default_positive(labels: &[Self]) -> Option<Option<usize>> {
        let is_binary_with = |negative| {
            labels.iter().all(|label| label.as_integer().is_some_and(|n| n == 1 || n == negative))
        };
        (is_binary_with(0) || is_binary_with(-1))
            .then(|| labels.iter().position(|label| label.as_integer() == Some(1)))
    }
}

macro_rules! integer_labels {
    ($($integer:ty)*) => {$(
        impl Label for $integer {
            #[inline]
            fn as_integer(&self) -> Option<i64> {
                i64::try_from(*self).ok()
            }
        }
    )*};
}
integer_labels!(bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! text_labels {
    ($($text:ty),*) => {$(
        impl Label for $text {
            fn name(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
text_labels!(char, &str, String, Box<str>, std::sync::Arc<str>, std::borrow::Cow<'_, str>);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_positive_class_is_never_guessed() {
        assert_eq!(Label::find_default_positive(&[0, 1]), Some(Some(1)));
        assert_eq!(Label::find_default_positive(&[-1, 1]), Some(Some(1)));
        assert_eq!(Label::find_default_positive(&[true]), Some(Some(0)));
        assert_eq!(Label::find_default_positive(&[0]), Some(None));
        assert_eq!(Label::find_default_positive(&[1, 2]), None);
        assert_eq!(Label::find_default_positive(&[-1, 0]), None);
        assert_eq!(Label::find_default_positive(&["no", "yes"]), None);
    }
}
