//! Fields that need a text key by key, and fields that do not take it.

use burunner_compiler::plan::Channel;

use crate::support::Project;

const REPORT: &str =
    "<button onclick=\"hit([...document.querySelectorAll('input')].map((it) => it.value).join('|'))\">Send</button>";

/// Types each of `texts` into `#a`, and reports all fields after each.
fn typing(fields: &str, texts: &[&str]) -> Project {
    let steps =
        texts.iter().map(|text| format!("- input: {{ selector: '#a', value: '{text}' }}\n- click: {{ text: Send }}\n"));
    Project::on_page(&format!("{fields}{REPORT}"), &steps.collect::<String>())
}

#[test]
fn a_code_is_spread_over_its_boxes() {
    for attributes in [
        "maxlength=1 oninput='setTimeout(() => this.nextSibling.focus(), 20)'",
        "oninput='value = value.slice(-1); this.nextSibling.focus()'",
        "onkeydown='if (/^\\d$/.test(event.key)) { value = event.key; this.nextSibling.focus(); return false }'",
    ] {
        let boxes = format!("<input id=a {attributes}>{}", format!("<input {attributes}>").repeat(3));
        typing(&boxes, &["4815", "1623"]).passes_with(&["4|8|1|5", "1|6|2|3"]).never_says("the field");
    }
}

#[test]
fn a_mask_that_handles_the_keys_gets_them_all() {
    // The listener is the document's, as in React.
    let mask = "<input id=a><script>let digits = ''; document.onkeydown = ({ key }) => {
        digits = key == 'Backspace' ? digits.slice(0, -1) : digits + (/^\\d$/.test(key) ? key : '');
        a.value = digits.replace(/(...)(?=.)/g, '$1-'); return false }</script>";
    typing(mask, &["555123", "777 888", ""]).passes_with(&["555-123", "777-888", ""]).never_says("the field");
}

#[test]
fn a_mask_that_only_watches_the_keys_gets_them_all() {
    let field = "<input id=a onkeydown=\"if (value.length == 2) value += '/'\">";
    typing(field, &["1225", "01/30"]).passes_with(&["12/25", "01/30"]);
}

#[test]
fn a_field_that_spoils_the_first_digits_gets_the_number_at_once() {
    typing("<input id=a onkeydown=0 oninput='value = Math.max(value, 10)'>", &["25"])
        .passes_with(&["25"])
        .never_says("the field");
}

#[test]
fn an_ordinary_field_gets_one_insertion_however_long_the_text() {
    let page = "<input id=a oninput=hit(value.length)>";
    let steps = format!(
        "- input: {{ selector: '#a', value: '12345' }}\n- input: {{ selector: '#a', value: {} }}",
        "x".repeat(20_000)
    );
    let project = Project::on_page(page, &steps);
    // Firefox cannot tell whether a field listens for keys, so there a code always gets them.
    let is_firefox = project.browser == Channel::Firefox;
    project.passes_with(if is_firefox { &["1", "2", "3", "4", "5", "20000"] } else { &["5", "20000"] });
}

#[test]
fn a_field_that_has_not_taken_the_text_is_warned_of() {
    let page = "<input id=a oninput=\"value = ''\"><input id=b maxlength=3><input id=c onkeypress='return /\\d/.test(event.key)'>
        <input id=d oninput=\"value = value.replace('.', '')\"><textarea id=e maxlength=5></textarea>";
    let texts = [("a", "A17"), ("b", "abcdef"), ("c", "1x2"), ("d", "1.5"), ("e", &"y".repeat(100))];
    let steps = texts.map(|(id, text)| format!("- input: {{ selector: '#{id}', value: '{text}' }}\n"));
    let outcome = Project::on_page(page, &steps.concat()).passes_with(&[]);
    let outcome = outcome.says(r#"given "A17", and holds nothing"#).says(r#"given "abcdef", and holds "abc""#);
    outcome.says(r#"given "1x2", and holds "12""#).says(r#"given "1.5", and holds "15""#).says("given 100 characters");
}

#[test]
fn a_field_that_formats_the_text_or_shows_it_late_is_not() {
    let field = "<input id=a oninput=\"const text = value; value = ''; setTimeout(() => value = '#' + text.toUpperCase(), 100)\">";
    typing(field, &["ab-1"]).passes_with(&["#AB-1"]).never_says("the field");
}

#[test]
fn a_text_that_the_page_has_used_up_is_not_typed_again() {
    Project::on_page("<input id=a oninput=\"hit(value); value = ''\">", "- input: { selector: '#a', value: A17 }")
        .passes_with(&["A17"]);
}

#[test]
fn the_warning_gives_away_no_part_of_a_secret() {
    let project = Project::on_page("<input id=a maxlength=3><input id=b type=password maxlength=3>", "");
    let steps = "- input: { selector: '#a', value: '${key}' }\n- input: { selector: '#b', value: Wv9-plain }";
    let outcome = project.suite("secrets: { key: Zq7-hidden }", steps).passes_with(&[]);
    outcome.says("has not taken all that was typed").never_says("Zq7").never_says("\"Wv9\"");
}
