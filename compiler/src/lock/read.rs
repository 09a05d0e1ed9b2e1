use super::Lock;
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct LockError {
    line: u32,
    message: String,
}
pub(crate) fn read() {}
impl Lock {
    pub fn parse(_text: &str) -> Result<Self, LockError> {
        Err(LockError { line: 1, message: "the reader has not landed yet".into() })
    }
}
