//! Text that stays text in a spreadsheet.

use std::borrow::Cow;

/// A CSV field for text from outside, such as a name or a path: with an apostrophe in front if a spreadsheet would
/// run it as a formula. Quoting is left to the CSV writer. Do not pass numbers through it.
///
/// ```
/// assert_eq!(face_eval::spreadsheet_text("=1+1"), "'=1+1");
/// assert_eq!(face_eval::spreadsheet_text("Smith, J"), "Smith, J");
/// ```
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}
