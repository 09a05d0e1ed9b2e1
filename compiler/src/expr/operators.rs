//! What the operators and subscripts do to values.

use std::cmp::Ordering;

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, MathematicalOps};

use super::eval::{MAX_TEXT, too_large};
use super::tree::{Comparison, Operator};
use super::{EvalError, Value};

pub(super) const AMBIGUOUS_SUM: &str =
    "`+` on two texts from a cell or the page could add or join them: use float() or str() on one";

pub(super) fn arithmetic(left: &Value, operator: Operator, right: &Value) -> Result<Value, EvalError> {
    use Value::{List, Loose, Number, Text};
    match (left, operator, right) {
        (Loose(_), Operator::Add, Loose(_)) => Err(EvalError::new(AMBIGUOUS_SUM)),
        (Text(a) | Loose(a), Operator::Add, Text(b) | Loose(b)) => Ok(Text(format!("{a}{b}"))),
        (List(a), Operator::Add, List(b)) => Ok(Value::list(a.iter().chain(b.iter()).cloned())),
        (Text(text), Operator::Multiply, times) | (times, Operator::Multiply, Text(text)) => {
            let times = usize::try_from(times.integer()?).unwrap_or(0);
            (text.len().saturating_mul(times) <= MAX_TEXT).then(|| Text(text.repeat(times))).ok_or_else(too_large)
        }
        _ => calculate(left.number()?, operator, right.number()?).map(|number| Number(number.normalize())),
    }
}

/// `//` and `%` round down, as Python's do.
fn calculate(a: Decimal, operator: Operator, b: Decimal) -> Result<Decimal, EvalError> {
    let remainder = || {
        let rest = a.checked_rem(b)?;
        if rest.is_zero() || rest.is_sign_negative() == b.is_sign_negative() { Some(rest) } else { rest.checked_add(b) }
    };
    let result = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide | Operator::FloorDivide | Operator::Remainder if b.is_zero() => {
            return Err(EvalError::new("division by zero"));
        }
        Operator::Divide => a.checked_div(b),
        Operator::FloorDivide => remainder().and_then(|rest| a.checked_sub(rest)?.checked_div(b)),
        Operator::Remainder => remainder(),
        Operator::Power if b.is_integer() => b.to_i64().and_then(|exponent| a.checked_powi(exponent)),
        Operator::Power if a.is_sign_negative() => return Err(EvalError::new(format!("{a} has no power {b}"))),
        Operator::Power => a.to_f64().zip(b.to_f64()).and_then(|(a, b)| a.powf(b).try_into().ok()),
    };
    result.ok_or_else(|| EvalError::new("the result is too large: a number has at most 28 digits"))
}

pub(super) fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<bool, EvalError> {
    Ok(match comparison {
        Comparison::Equal => left.equals(right)?,
        Comparison::NotEqual => !left.equals(right)?,
        Comparison::Less => left.order(right)?.is_lt(),
        Comparison::LessOrEqual => left.order(right)?.is_le(),
        Comparison::Greater => left.order(right)?.is_gt(),
        Comparison::GreaterOrEqual => left.order(right)?.is_ge(),
        Comparison::In => right.contains(left)?,
        Comparison::NotIn => !right.contains(left)?,
    })
}

impl Value {
    /// As `==`. Values that cannot be compared are an error, so that `!=` is never true by accident.
    pub fn equals(&self, other: &Value) -> Result<bool, EvalError> {
        use Value::{Bool, List, Loose, None, Number, Record, Text};
        match (self, other) {
            (None, _) | (_, None) => Ok(self == other),
            (Number(_), Number(_) | Loose(_)) | (Loose(_), Number(_)) => Ok(self.number()? == other.number()?),
            (Bool(_), Bool(_) | Loose(_)) | (Loose(_), Bool(_)) => Ok(self.truth()? == other.truth()?),
            (Text(_) | Loose(_) | Number(_), Text(_) | Loose(_) | Number(_)) => Ok(self.text()? == other.text()?),
            (List(a), List(b)) => Ok(a.len() == b.len() && all_equal(a.iter().zip(b.iter()))?),
            (Record(_), Record(_)) => {
                let (a, b) = (self.sorted_fields(), other.sorted_fields());
                Ok(a.keys().eq(b.keys()) && all_equal(a.into_values().zip(b.into_values()))?)
            }
            _ => Err(EvalError::new(format!("{} cannot be compared with {}", self.quoted(), other.quoted()))),
        }
    }

    fn sorted_fields(&self) -> std::collections::BTreeMap<&str, &Value> {
        self.fields().collect()
    }

    /// Text from a cell or the page is ordered as a number, unless it stands beside real text: `day < "2030-01-01"`.
    pub(super) fn order(&self, other: &Value) -> Result<Ordering, EvalError> {
        match (self, other) {
            (Self::Text(a), Self::Text(b) | Self::Loose(b)) | (Self::Loose(a), Self::Text(b)) => Ok(a.cmp(b)),
            _ => Ok(self.number()?.cmp(&other.number()?)),
        }
    }

    fn contains(&self, needle: &Value) -> Result<bool, EvalError> {
        match self {
            Self::List(items) => {
                // A match settles it, even where other items cannot be compared.
                let verdicts = || items.iter().map(|item| item.equals(needle));
                verdicts()
                    .find(|verdict| verdict == &Ok(true))
                    .or_else(|| verdicts().find(Result::is_err))
                    .unwrap_or(Ok(false))
            }
            Self::Record(_) => Ok(self.field(&needle.text()?).is_some()),
            _ => Ok(self.text()?.contains(&*needle.text()?)),
        }
    }

    pub(super) fn integer(&self) -> Result<i64, EvalError> {
        let number = Some(self.number()?).filter(Decimal::is_integer).ok_or_else(|| self.is_not("a whole number"))?;
        number.to_i64().ok_or_else(|| EvalError::new(format!("{number} is too large")))
    }

    pub(super) fn length(&self) -> Result<usize, EvalError> {
        match self {
            Self::List(items) => Ok(items.len()),
            Self::Record(_) => Ok(self.fields().count()),
            _ => Ok(self.text()?.chars().count()),
        }
    }

    pub(super) fn member(&self, name: &str) -> Result<Value, EvalError> {
        let Self::Record(_) = self else { return Err(self.is_not(&format!("a record, so it has no field `{name}`"))) };
        self.field(name).cloned().ok_or_else(|| {
            let names: Vec<&str> = self.fields().map(|(name, _)| name).collect();
            EvalError::new(format!("the record has no field `{name}`; it has {}", names.join(", ")))
        })
    }

    pub(super) fn index(&self, key: &Value) -> Result<Value, EvalError> {
        if let Self::Record(_) = self {
            return self.member(&key.text()?);
        }
        let (index, length) = (key.integer()?, self.length()?);
        let place = usize::try_from(from_start(index, length)).ok().filter(|&place| place < length);
        let place = place.ok_or_else(|| EvalError::new(format!("there is no item {index}: the length is {length}")))?;
        self.items().map_or_else(|| self.characters(place, 1), |items| Ok(items[place].clone()))
    }

    pub(super) fn slice(&self, start: Option<i64>, end: Option<i64>) -> Result<Value, EvalError> {
        let length = self.length()?;
        let place = |index: i64| usize::try_from(from_start(index, length)).unwrap_or(0).min(length);
        let start = start.map_or(0, place);
        let count = end.map_or(length, place).saturating_sub(start);
        match self {
            Self::List(items) => Ok(Self::List(items[start..][..count].into())),
            _ => self.characters(start, count),
        }
    }

    fn characters(&self, start: usize, count: usize) -> Result<Value, EvalError> {
        Ok(self.with_text(self.text()?.chars().skip(start).take(count).collect()))
    }

    /// A text made from this one: what came from a cell or the page still acts as a number afterwards.
    pub(super) fn with_text(&self, text: String) -> Value {
        if let Self::Text(_) = self { Self::Text(text) } else { Self::Loose(text) }
    }
}

/// A negative index counts from the end.
fn from_start(index: i64, length: usize) -> i64 {
    if index < 0 { index.saturating_add_unsigned(length as u64) } else { index }
}

fn all_equal<'a>(pairs: impl Iterator<Item = (&'a Value, &'a Value)>) -> Result<bool, EvalError> {
    pairs.map(|(a, b)| a.equals(b)).find(|verdict| verdict != &Ok(true)).unwrap_or(Ok(true))
}
