//! Encoding of labels as integers.

use std::hash::Hash;

use evalcore::{Encoded, Label};
use foldhash::HashMap;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadwriteArray1};
use outsample_base::ndarray::ArrayView1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use super::arrays::{IntegerColumn, Integers, Vector, match_integers};
use crate::runtime::run_detached;

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(find_distinct, module)?)?;
    module.add_function(wrap_pyfunction!(encode_integers, module)?)?;
    module.add_function(wrap_pyfunction!(factorize_objects, module)?)?;
    module.add_function(wrap_pyfunction!(factorize_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(remap_codes, module)?)
}

/// Returns the distinct labels in ascending order.
#[pyfunction]
fn find_distinct(py: Python<'_>, labels: Integers<'_>) -> PyResult<Vec<i64>> {
    fn find<L: Label + Copy + Into<i64>>(labels: ArrayView1<'_, L>) -> Vec<i64> {
        let distinct =
            find_two_labels(labels).map_or_else(|| Encoded::new(labels).labels, Vec::from);
        distinct.into_iter().map(Into::into).collect()
    }
    let column = labels.to_column();
    run_detached(py, || Ok(match_integers!(column, view => find(view))))
}

/// Returns the labels if there are exactly two, which takes one vectorized pass and no allocation.
fn find_two_labels<L: Copy + Ord>(labels: ArrayView1<'_, L>) -> Option<[L; 2]> {
    let first = *labels.first()?;
    let second = *labels.iter().find(|&&label| label != first)?;
    let is_known = |all: bool, &label: &L| all & ((label == first) | (label == second));
    let is_binary = match labels.as_slice() {
        Some(labels) => labels.chunks(4096).all(|chunk| chunk.iter().fold(true, is_known)),
        None => labels.fold(true, is_known),
    };
    is_binary.then(|| [first.min(second), first.max(second)])
}

/// Replaces the i-th smallest distinct label by `codes[i]`.
#[pyfunction]
fn encode_integers<'py>(
    py: Python<'py>,
    labels: Integers<'_>,
    codes: Vec<i32>,
) -> PyResult<Vector<'py, i32>> {
    let column = labels.to_column();
    let encoded = run_detached(py, || {
        let ranks = match_integers!(column, view => Encoded::new(view).codes);
        Ok(Vec::from_iter(ranks.into_iter().map(|rank| codes[rank as usize])))
    })?;
    Ok(encoded.into_pyarray(py))
}

/// Returns each object's code, and the distinct objects in order of first appearance.
#[pyfunction]
fn factorize_objects<'py>(
    labels: &Bound<'py, PyList>,
) -> PyResult<(Vector<'py, i32>, Bound<'py, PyList>)> {
    const CACHE_SIZE: usize = 61;
    let py = labels.py();
    let code_by_label = PyDict::new(py);
    // Rows usually share a few objects, whose addresses are faster to look up than their hashes.
    let mut cache = [(0, 0); CACHE_SIZE];
    let mut codes = Vec::with_capacity(labels.len());
    for label in labels {
        let address = label.as_ptr().addr();
        let entry = &mut cache[address % CACHE_SIZE];
        if entry.0 != address {
            let code = match code_by_label.get_item(&label)? {
                Some(code) => code.extract()?,
                None => {
                    let code = i32::try_from(code_by_label.len())?;
                    code_by_label.set_item(label, code)?;
                    code
                }
            };
            *entry = (address, code);
        }
        codes.push(entry.1);
    }
    Ok((codes.into_pyarray(py), code_by_label.keys()))
}

/// Returns the code of each item of `item_size` bytes, and the row at which each code first appears.
#[pyfunction]
fn factorize_bytes<'py>(
    py: Python<'py>,
    labels: PyReadonlyArray1<'_, u8>,
    item_size: usize,
) -> PyResult<(Vector<'py, i32>, Vector<'py, usize>)> {
    fn factorize(keys: impl Iterator<Item: Hash + Eq>) -> (Vec<i32>, Vec<usize>) {
        let mut code_by_key = HashMap::default();
        let mut first_rows = Vec::new();
        let codes = keys.enumerate().map(|(row, key)| {
            *code_by_key.entry(key).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() as i32 - 1
            })
        });
        (codes.collect(), first_rows)
    }
    let bytes = labels.as_slice()?;
    let (codes, first_rows) = run_detached(py, || {
        Ok(match item_size {
            4 => factorize(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes)),
            8 => factorize(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes)),
            _ => factorize(bytes.chunks_exact(item_size)),
        })
    })?;
    Ok((codes.into_pyarray(py), first_rows.into_pyarray(py)))
}

/// Replaces each code by `new_codes[code]`.
#[pyfunction]
fn remap_codes(
    py: Python<'_>,
    mut codes: PyReadwriteArray1<'_, i32>,
    new_codes: Vec<i32>,
) -> PyResult<()> {
    let codes = codes.as_slice_mut()?;
    run_detached(py, || {
        codes.iter_mut().for_each(|code| *code = new_codes[*code as usize]);
        Ok(())
    })
}
