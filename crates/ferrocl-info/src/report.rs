//! All the queries of one object.

use std::fmt;

use crate::queries::Row;
use crate::source::Source;
use crate::{Error, Result, Value};

/// One query in a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The query's name in C.
    pub name: &'static str,
    /// Its answer, or why there is none.
    pub value: Result<Value>,
}

/// The answers to all the queries of one object. One that fails affects no other, and those of
/// extensions that the object lacks are left out.
///
/// It displays one query a line. With the `serde` feature it is a map from C name to value, in
/// which a duration is in nanoseconds and a failed query is `{"error": "why"}`.
///
/// ```
/// use ferrocl_info::Value;
///
/// let device = ferrocl_info::default_device()?;
/// assert_eq!(device.report().get("CL_DEVICE_NAME"), Some(&Ok(Value::Text(device.name()?))));
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    fields: Vec<Field>,
}

impl Report {
    /// Adds the answers to `rows`; if the source is an error, that is each one's answer.
    pub(crate) fn with(mut self, source: Result<Source>, rows: &[Row]) -> Self {
        for Row { query, read } in rows {
            let value = match &source {
                Ok(source) => match source.check_offered(query) {
                    Err(Error::Unsupported { .. }) if query.since.is_none() => continue,
                    offered => offered.and_then(|()| read(source, query)),
                },
                Err(error) => Err(error.clone()),
            };
            self.fields.push(Field { name: query.name, value });
        }
        self
    }

    pub(crate) fn of(source: Result<Source>, rows: &[Row]) -> Self {
        Self::default().with(source, rows)
    }

    /// The queries, related ones together.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The answer to the query of this C name.
    pub fn get(&self, name: &str) -> Option<&Result<Value>> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.value)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.fields.iter().map(|field| field.name.len()).max().unwrap_or(0);
        for Field { name, value } in &self.fields {
            match value {
                Ok(value) => writeln!(f, "{name:width$}  {value}")?,
                Err(error) => writeln!(f, "{name:width$}  <{error}>")?,
            }
        }
        Ok(())
    }
}
