//! Numbers and booleans as pages and spreadsheets write them.

use rust_decimal::Decimal;

const CURRENCIES: [&str; 19] = [
    "¥", "￥", "$", "€", "£", "₹", "₩", "US$", "HK$", "NT$", "元", "円", "CNY", "RMB", "USD", "EUR", "GBP", "JPY",
    "HKD",
];

pub(super) fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" | "是" => Some(true),
        "false" | "no" | "n" | "off" | "0" | "否" => Some(false),
        _ => None,
    }
}

/// `¥4,200.00` is 4200. What could be read two ways (`1,5`, `€1.200`, `50%`, `3 of 5`) is no number.
pub(super) fn number(text: &str) -> Option<Decimal> {
    let (sign_outside, amount) = split_sign(text.trim());
    let without = |currency: &&str| amount.strip_prefix(currency).or_else(|| amount.strip_suffix(currency));
    let (sign_inside, digits) = split_sign(CURRENCIES.iter().find_map(without).unwrap_or(amount).trim());
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));

    let dot_may_group = fraction.len() == 3 && (text.contains('€') || text.contains("EUR"));
    if dot_may_group || fraction.contains(',') || !is_grouped_in_thousands(whole) {
        return None;
    }
    let number = plain_number(&digits.replace(',', ""))?;
    match (sign_outside, sign_inside) {
        (Some(_), Some(_)) => None,
        (None | Some('+'), None | Some('+')) => Some(number),
        _ => Some(Decimal::ZERO - number),
    }
}

/// `12`, `.5` or `1e3`.
pub(super) fn plain_number(text: &str) -> Option<Decimal> {
    let (digits, exponent) = text.split_once(['e', 'E']).map_or((text, None), |(a, b)| (a, Some(b)));
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    exponent.map_or_else(|| digits.parse().ok(), |_| Decimal::from_scientific(text).ok())
}

fn split_sign(text: &str) -> (Option<char>, &str) {
    text.strip_prefix(['+', '-', '−']).map_or((None, text), |rest| (text.chars().next(), rest.trim_start()))
}

fn is_grouped_in_thousands(whole: &str) -> bool {
    whole.split_once(',').is_none_or(|(first, rest)| {
        (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.split(',').all(|group| group.len() == 3)
    })
}
