//! What expressions evaluate to.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{EvalError, loose};

/// `Display` gives what `${x}` writes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Number(#[serde(serialize_with = "write_number", deserialize_with = "read_number")] Decimal),
    Text(String),
    Record(Record),
    #[serde(untagged)]
    None,
    #[serde(untagged)]
    Bool(bool),
    /// From a cell, a YAML scalar or the page: text that acts as a number or a boolean beside one.
    #[serde(untagged)]
    Loose(String),
    #[serde(untagged)]
    List(Arc<[Value]>),
}

/// Named values in the order that they were written. The rows of a table share their names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record(Arc<[String]>, Arc<[Value]>);

/// Whether two names are the same column or field: letter case does not count, nor do spaces, `_` and `-`.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-').flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

impl Value {
    /// An unquoted scalar of YAML or JSON: a number or boolean if that prints as it was written, so `007` is text.
    pub fn scalar(written: &str) -> Self {
        let number = || Decimal::from_str_exact(written).ok().filter(|number| number.to_string() == written);
        (written.parse().map(Self::Bool).ok())
            .or_else(|| number().map(Self::Number))
            .unwrap_or_else(|| Self::Loose(written.into()))
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(items.into_iter().collect())
    }

    pub fn record<K: Into<String>>(pairs: impl IntoIterator<Item = (K, Value)>) -> Self {
        let (names, values): (Vec<String>, Vec<Value>) = pairs.into_iter().map(|(k, v)| (k.into(), v)).unzip();
        Self::row(names.into(), values)
    }

    pub(crate) fn row(names: Arc<[String]>, values: impl IntoIterator<Item = Value>) -> Self {
        Self::Record(Record(names, values.into_iter().collect()))
    }

    pub fn from_json(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::None,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Self::scalar(&number.to_string()),
            Json::String(text) => Self::Loose(text.clone()),
            Json::Array(items) => Self::list(items.iter().map(Self::from_json)),
            Json::Object(fields) => Self::record(fields.iter().map(|(name, value)| (name, Self::from_json(value)))),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        use serde_json::Value as Json;
        match self {
            Self::None => Json::Null,
            Self::Bool(flag) => Json::Bool(*flag),
            Self::Number(number) => number.to_string().parse().map_or_else(|_| number.to_string().into(), Json::Number),
            Self::Text(text) | Self::Loose(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Record(_) => self.fields().map(|(name, value)| (name, value.to_json())).collect(),
        }
    }

    /// A record's field of exactly this name, or else of the [`same_name`].
    pub fn field(&self, name: &str) -> Option<&Value> {
        let exact = self.fields().find(|(written, _)| *written == name);
        exact.or_else(|| self.fields().find(|(written, _)| same_name(written, name))).map(|(_, value)| value)
    }

    /// Nothing, unless this is a record.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        let (names, values): (&[String], &[Value]) = match self {
            Self::Record(Record(names, values)) => (names, values),
            _ => (&[], &[]),
        };
        names.iter().map(String::as_str).zip(values)
    }

    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<Decimal> {
        self.number().ok()
    }

    /// The verdict of a condition. Text has one only if it is empty or spells a boolean.
    pub fn truth(&self) -> Result<bool, EvalError> {
        match self {
            Self::Text(text) | Self::Loose(text) if !text.trim().is_empty() => loose::boolean(text)
                .ok_or_else(|| EvalError::new(format!("{} is neither true nor false", self.quoted()))),
            _ => Ok(self.is_truthy()),
        }
    }

    /// As Python prints it: `True`, `'a'`, `[1, 2]`.
    pub fn repr(&self) -> String {
        Repr(self).to_string()
    }

    /// What `and`, `or` and `not` make of the value.
    pub(super) fn is_truthy(&self) -> bool {
        match self {
            Self::None => false,
            Self::Bool(flag) => *flag,
            Self::Number(number) => !number.is_zero(),
            Self::Text(text) => !text.trim().is_empty(),
            Self::Loose(text) => loose::boolean(text).unwrap_or(!text.trim().is_empty()),
            Self::List(items) | Self::Record(Record(_, items)) => !items.is_empty(),
        }
    }

    pub(super) fn number(&self) -> Result<Decimal, EvalError> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Loose(text) => {
                loose::number(text).ok_or_else(|| self.is_not("a number that can be read one way only"))
            }
            _ => Err(self.is_not("a number")),
        }
    }

    /// A number counts as its digits, since YAML's `13800138000` may well be meant as text.
    pub(super) fn text(&self) -> Result<Cow<'_, str>, EvalError> {
        match self {
            Self::Text(text) | Self::Loose(text) => Ok(text.into()),
            Self::Number(number) => Ok(number.to_string().into()),
            _ => Err(self.is_not("text")),
        }
    }

    pub(super) fn is_not(&self, wanted: &str) -> EvalError {
        EvalError::new(format!("{} is not {wanted}", self.quoted()))
    }

    /// For a message. Text is neither escaped nor cut, so that a secret in it can still be found and masked.
    pub(super) fn quoted(&self) -> String {
        match self {
            Self::Text(text) | Self::Loose(text) if text.len() > 1000 => "a long text".into(),
            Self::Text(text) | Self::Loose(text) => format!("\"{text}\""),
            Self::List(_) => "a list".into(),
            Self::Record(_) => "a record".into(),
            _ => self.repr(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Text(text) | Self::Loose(text) => f.write_str(text),
            _ => Repr(self).fmt(f),
        }
    }
}

struct Repr<'a>(&'a Value);

impl fmt::Display for Repr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match self.0 {
            Value::None => f.write_str("None"),
            Value::Bool(flag) => f.write_str(if *flag { "True" } else { "False" }),
            Value::Number(number) => write!(f, "{number}"),
            Value::Text(text) | Value::Loose(text) => write!(f, "'{text}'"),
            Value::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{}", comma(index), Repr(item))?;
                }
                f.write_str("]")
            }
            Value::Record(_) => {
                f.write_str("{")?;
                for (index, (name, value)) in self.0.fields().enumerate() {
                    write!(f, "{}'{name}': {}", comma(index), Repr(value))?;
                }
                f.write_str("}")
            }
        }
    }
}

/// As text, because JSON's readers round numbers and drop the zero of `1.10`.
fn write_number<S: Serializer>(number: &Decimal, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

fn read_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Decimal, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}
