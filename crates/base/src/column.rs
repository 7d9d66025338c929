use std::borrow::Cow;

use ndarray::{ArrayBase, ArrayRef1, ArrayView1, Data, Ix1};

/// One value for each row: a slice, array, `Vec` or one-dimensional ndarray, or a reference to one.
///
/// The values are borrowed. Strided views, such as one column of a matrix, are supported.
pub trait Column {
    /// The type of each value.
    type Item;

    /// Returns a view of the values.
    fn as_view(&self) -> ArrayView1<'_, Self::Item>;

    /// Returns the values as a slice, copying them only if they are not contiguous.
    fn to_contiguous(&self) -> Cow<'_, [Self::Item]>
    where
        Self::Item: Clone,
    {
        let view = self.as_view();
        view.to_slice().map_or_else(|| Cow::Owned(view.to_vec()), Cow::Borrowed)
    }
}

impl<T> Column for [T] {
    type Item = T;
    fn as_view(&self) -> ArrayView1<'_, T> {
        self.into()
    }
}

impl<T, const N: usize> Column for [T; N] {
    type Item = T;
    fn as_view(&self) -> ArrayView1<'_, T> {
        self.into()
    }
}

impl<T> Column for Vec<T> {
    type Item = T;
    fn as_view(&self) -> ArrayView1<'_, T> {
        self.into()
    }
}

impl<S: Data> Column for ArrayBase<S, Ix1> {
    type Item = S::Elem;
    fn as_view(&self) -> ArrayView1<'_, S::Elem> {
        self.view()
    }
}

impl<T> Column for ArrayRef1<T> {
    type Item = T;
    fn as_view(&self) -> ArrayView1<'_, T> {
        self.view()
    }
}

impl<C: Column + ?Sized> Column for &C {
    type Item = C::Item;
    fn as_view(&self) -> ArrayView1<'_, C::Item> {
        (**self).as_view()
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn only_a_strided_view_is_copied() {
        let matrix = ndarray::array![[1, 2], [3, 4]];
        assert_matches!(matrix.row(1).to_contiguous(), Cow::Borrowed([3, 4]));
        assert_matches!(matrix.column(1).to_contiguous(), Cow::Owned(copy) if copy == [2, 4]);
    }
}
