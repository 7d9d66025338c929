//! A clone-on-write column of floats.

use crate::FloatColumn;

/// A borrowed or owned column of floats.
#[derive(Clone, Debug)]
pub(crate) enum CowColumn<'a> {
    Borrowed(FloatColumn<'a>),
    Owned(Vec<f64>),
}

impl CowColumn<'_> {
    pub(crate) fn view(&self) -> FloatColumn<'_> {
        match self {
            Self::Borrowed(column) => *column,
            Self::Owned(values) => FloatColumn::new(values),
        }
    }

    pub(crate) fn has_same_bits(&self, other: &CowColumn<'_>) -> bool {
        let lhs = self.view();
        let rhs = other.view();
        lhs.as_slice().zip(rhs.as_slice()).is_some_and(|(a, b)| std::ptr::eq(a, b))
            || lhs.iter().map(f64::to_bits).eq(rhs.iter().map(f64::to_bits))
    }

    pub(crate) fn select(&self, rows: &[usize]) -> CowColumn<'static> {
        let column = self.view();
        CowColumn::Owned(rows.iter().map(|&row| column.at(row)).collect())
    }
}
