//! Counts that weights can make fractional.

use serde::{Deserialize, Serialize, Serializer};

/// A number of rows, or the sum of their weights. An integral value is serialized as an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Count(pub f64);

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let integer = self.0 as u64;
        if integer as f64 == self.0 {
            serializer.serialize_u64(integer)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}
