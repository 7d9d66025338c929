use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// The splitting scheme of a [`Plan`](crate::Plan). It parses from its name and displays as it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// `kfold`: [`KFold`](crate::KFold).
    #[default]
    KFold,
    /// `holdout`: [`HoldOut`](crate::HoldOut).
    HoldOut,
    /// `loo`: [`LeaveOneOut`](crate::LeaveOneOut).
    LeaveOneOut,
    /// `bootstrap`: [`Bootstrap`](crate::Bootstrap).
    Bootstrap,
    /// `timeseries`: [`TimeSeries`](crate::TimeSeries).
    TimeSeries,
}

impl Scheme {
    /// Every scheme.
    pub const ALL: &[Self] =
        &[Self::KFold, Self::HoldOut, Self::LeaveOneOut, Self::Bootstrap, Self::TimeSeries];

    /// Returns the name of the scheme.
    pub fn name(self) -> &'static str {
        match self {
            Self::KFold => "kfold",
            Self::HoldOut => "holdout",
            Self::LeaveOneOut => "loo",
            Self::Bootstrap => "bootstrap",
            Self::TimeSeries => "timeseries",
        }
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let schemes = Self::ALL.iter().copied();
        schemes.clone().find(|scheme| scheme.name() == name).ok_or_else(|| Error::UnknownScheme {
            name: name.to_owned(),
            choices: schemes.map(Self::name).collect(),
        })
    }
}
