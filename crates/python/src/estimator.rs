//! Python estimators and splitters as a command's custom models and splitter.
//!
//! The objects here are the adapters of `outsample/_estimators.py`, which validate what the
//! caller's own objects return.

use std::marker::PhantomData;
use std::sync::Arc;

use commands::{CustomModel, CustomSplitter, TableLayout};
use models::{
    BoxedLearner, BoxedModel, Classification, Learner, Model, Regression, Scores, TaskKind,
    Training,
};
use numpy::ndarray::ArrayView2;
use numpy::{Element, IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use selection::Supervised;

use crate::job::Caller;

/// A Python object whose methods a job's threads can call.
#[derive(Clone)]
pub(crate) struct SharedObject {
    object: Arc<Py<PyAny>>,
    caller: Arc<Caller>,
}

impl SharedObject {
    pub(crate) fn new(object: Py<PyAny>, caller: &Arc<Caller>) -> Self {
        Self { object: Arc::new(object), caller: Arc::clone(caller) }
    }

    fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> T {
        let object = Arc::clone(&self.object);
        self.caller.call_python(move |py| call(object.bind(py)))
    }

    /// Calls the method `name`, and shares the object that it returns.
    fn derive_object(
        &self,
        name: &'static str,
        arguments: impl for<'py> PyCallArgs<'py> + Send + 'static,
    ) -> Self {
        Self::new(
            self.call(move |object| Ok(object.call_method1(name, arguments)?.unbind())),
            &self.caller,
        )
    }
}

/// An unfitted estimator.
pub(crate) struct Estimator {
    pub(crate) adapter: SharedObject,
    pub(crate) task: TaskKind,
}

impl Estimator {
    fn build_learner<T: Supervised<Target: Element>>(
        &self,
        layout: &TableLayout,
    ) -> BoxedLearner<T> {
        Box::new(Adapter(bind_layout(&self.adapter, layout), PhantomData))
    }
}

fn bind_layout(adapter: &SharedObject, layout: &TableLayout) -> SharedObject {
    let TableLayout { features, target, group, class_rows } = layout.clone();
    adapter.derive_object("bind", (features, target, group, class_rows))
}

impl CustomModel for Estimator {
    fn task(&self) -> TaskKind {
        self.task
    }

    fn with_parameter(&self, key: &str, value: &str) -> Arc<dyn CustomModel> {
        let adapter =
            self.adapter.derive_object("with_parameter", (key.to_owned(), value.to_owned()));
        Arc::new(Self { adapter, task: self.task })
    }

    fn build_regressor(&self, layout: &TableLayout) -> BoxedLearner<Regression> {
        self.build_learner(layout)
    }

    fn build_classifier(&self, layout: &TableLayout) -> BoxedLearner<Classification> {
        self.build_learner(layout)
    }
}

/// An estimator that is bound to a table: a learner before `fit`, and a model after it.
struct Adapter<T>(SharedObject, PhantomData<T>);

fn list_row_indices(features: ArrayView2<'_, f64>) -> Vec<isize> {
    features.iter().map(|&row| row as isize).collect()
}

impl<T: Supervised<Target: Element>> Learner for Adapter<T> {
    type Task = T;

    fn fit(&self, data: &Training<'_, T>) -> models::Result<BoxedModel<T>> {
        let rows = list_row_indices(data.features());
        let target = data.target().to_vec();
        let weights = data.weights().map(<[f64]>::to_vec);
        let fitted = self.0.call(|adapter| {
            let py = adapter.py();
            let weights = weights.map(|weights| weights.into_pyarray(py));
            Ok(adapter
                .call_method1("fit", (rows.into_pyarray(py), target.into_pyarray(py), weights))?
                .unbind())
        });
        Ok(Box::new(Self(SharedObject::new(fitted, &self.0.caller), PhantomData)))
    }
}

impl<T: Supervised<Target: Element>> Model for Adapter<T> {
    type Task = T;

    fn predict(&self, features: ArrayView2<'_, f64>) -> models::Result<Vec<T::Target>> {
        let rows = list_row_indices(features);
        Ok(self.0.call(|adapter| {
            let predicted = adapter.call_method1("predict", (rows.into_pyarray(adapter.py()),))?;
            Ok(predicted.extract::<PyReadonlyArray1<'_, T::Target>>()?.as_array().to_vec())
        }))
    }

    fn scores(&self, features: ArrayView2<'_, f64>) -> models::Result<Option<Scores>> {
        let rows = list_row_indices(features);
        Ok(self.0.call(|adapter| {
            let scores: Option<(PyReadonlyArray2<'_, f64>, bool)> = adapter
                .call_method1("compute_scores", (rows.into_pyarray(adapter.py()),))?
                .extract()?;
            Ok(scores.map(|(values, are_probabilities)| Scores {
                values: values.as_array().to_owned(),
                are_probabilities,
            }))
        }))
    }
}

/// The value of `cv`.
pub(crate) struct Splitter {
    pub(crate) adapter: SharedObject,
    pub(crate) name: String,
}

impl CustomSplitter for Splitter {
    fn name(&self) -> &str {
        &self.name
    }

    fn split_rows(
        &self,
        layout: &TableLayout,
        rows: &[usize],
        classes: Option<&[u32]>,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let rows = Vec::from_iter(rows.iter().map(|&row| row as isize));
        let classes = classes.map(<[u32]>::to_vec);
        bind_layout(&self.adapter, layout).call(|adapter| {
            let py = adapter.py();
            let arguments =
                (rows.into_pyarray(py), classes.map(|classes| classes.into_pyarray(py)));
            let splits: Vec<[PyReadonlyArray1<'_, usize>; 2]> =
                adapter.call_method1("split", arguments)?.extract()?;
            Ok(splits
                .iter()
                .map(|[train, test]| (train.as_array().to_vec(), test.as_array().to_vec()))
                .collect())
        })
    }
}
