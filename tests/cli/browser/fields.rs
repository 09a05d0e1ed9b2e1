//! Fields, native and dressed up.

use crate::support::Project;

#[test]
fn input_replaces_the_content_of_every_kind_of_field() {
    let page = "<form id=f><input name=a value=old><textarea name=b>old</textarea><input name=c type=number value=1>
        <input name=d type=date><input name=e type=range><input name=f value=old><input name=g type=email value=a@b.c></form>
        <div id=rich contenteditable><p>old</p><p>text</p></div>
        <button onclick=\"hit([...new FormData(f).values()].join('|') + '|' + rich.innerText.trim())\">Send</button>";
    let steps = r##"
        - input: { selector: "[name=a]", value: 李雷 🎉 }
        - input: { selector: "[name=b]", value: "two\nlines" }
        - input: { selector: "[name=c]", value: 2.50 }
        - input: { selector: "[name=d]", value: 2024-02-29 }
        - input: { selector: "[name=e]", value: 70 }
        - input: { selector: "[name=f]", value: "" }
        - input: { selector: "[name=g]", value: x@y.z }
        - input: { selector: "#rich", value: 新的 }
        - click: { text: Send }"##;
    Project::on_page(page, steps).passes_with(&["李雷 🎉|two\nlines|2.50|2024-02-29|70||x@y.z|新的"]);
}

#[test]
fn a_page_that_listens_for_keys_alone_sees_the_text() {
    let page = "<input aria-label=Filter onkeyup=hit(this.value)>";
    Project::on_page(page, "- input: { label: Filter, value: tea }").passes_with(&["tea"]);
}

#[test]
fn a_value_that_a_field_cannot_take_is_refused() {
    let page = "<input id=d type=date><input id=n type=number><input id=r readonly><p id=p>Text</p><select id=s><option>S<option>M</select>";
    Project::on_page(page, "- input: { selector: '#d', value: 29/02/2024 }").fails_with("write 2024-12-31");
    Project::on_page(page, "- input: { selector: '#n', value: many }").fails_with("takes a number");
    Project::on_page(page, "- input: { selector: '#r', value: x }").fails_with("is read-only");
    Project::on_page(page, "- input: { selector: '#p', value: x }").fails_with("takes no text");
    Project::on_page(page, "- select: { selector: '#s', value: XL }").fails_with(r#"it offers "S", "M""#);
}

#[test]
fn a_code_editor_gets_the_keys_that_replace_its_text() {
    let page = "<div id=editor style='height:60px'>old<div style='height:0;overflow:hidden'>
        <textarea onkeydown='event.key == `a` && hit(`all`)' oninput=hit(value)></textarea></div></div>";
    Project::on_page(page, "- input: { selector: '#editor', value: new }").passes_with(&["all", "new"]);
}

#[test]
fn a_select_takes_a_label_or_a_value_that_comes_late() {
    let page =
        "<label>Size <select id=s onchange=hit(this.value)><option value=s>Small<option value=m>Medium</select></label>
        <script>setTimeout(() => s.add(new Option('Large', 'l')), 300)</script>";
    let steps = "
        - select: { label: Size, value: Large }
        - select: { label: Size, value: m }
        - assert: { label: Size, value: m }
        - assert: { label: Size, value: Medium }";
    Project::on_page(page, steps).passes_with(&["l", "m"]);
}

#[test]
fn a_checkbox_behind_a_skin_is_operated_through_it() {
    let skin = "<span style='display:inline-block;width:20px;height:20px;position:relative;cursor:pointer'></span>";
    let page = format!(
        "<form onchange=hit(event.target.name+event.target.checked)>
         <label><input name=a type=checkbox hidden>{skin}Gone</label>
         <label><input name=b type=checkbox style='position:absolute;opacity:0'>{skin}Clear</label>
         <input name=c id=c type=radio style='position:absolute;width:1px;height:1px;overflow:hidden'><label for=c>Tiny</label>
         <div onclick=\"if (event.isTrusted) this.firstChild.click()\"><input name=d type=checkbox role=switch aria-label=Bare
           style='position:absolute;width:0;height:0;opacity:0'>{skin}</div></form>"
    );
    let steps = "
        - check: { label: Gone }
        - check: { role: checkbox, name: Clear }
        - check: { text: Clear }
        - check: { role: radio, name: Tiny }
        - check: { role: switch, name: Bare }
        - uncheck: { text: Gone }
        - assert: { label: Gone, checked: false }
        - assert: { label: Clear, checked: true }";
    Project::on_page(&page, steps).passes_with(&["atrue", "btrue", "ctrue", "dtrue", "afalse"]);
}

#[test]
fn a_checkbox_that_does_not_take_the_click_fails() {
    let page = "<label><input type=checkbox onclick='return false'>Agree</label>";
    Project::on_page(page, "- check: { label: Agree }").fails_with("stayed unchecked");
}

#[test]
fn a_select_that_the_page_draws_is_opened_and_paged_through() {
    let page = "<p>Item 40</p><div role=combobox aria-label=Item onclick='list.hidden = false; draw()'>Choose</div>
        <div id=list hidden onscroll=draw() style='height:100px;overflow:auto'><div id=rows style='height:1000px;position:relative'></div></div>
        <script>function draw() { const first = Math.floor(list.scrollTop / 20);
          rows.innerHTML = [0, 1, 2, 3, 4].map(n => `<div onclick=hit(${first + n}) style='position:absolute;top:${(first + n) * 20}px'>Item ${first + n}</div>`).join('') }</script>";
    Project::on_page(page, "- select: { label: Item, value: Item 40 }").passes_with(&["40"]);
}

#[test]
fn a_hidden_select_is_operated_through_the_list_beside_it() {
    let page = "<label>Town</label><div><select hidden><option value=''>Choose<option value=1>Oslo<option value=2>Rome</select>
        <div><input readonly style='width:100%' onclick='towns.hidden = false'>
        <dl id=towns hidden onclick='hit(event.target.textContent.trim()); hidden = true'><dd>Oslo<dd>Rome</dl></div></div>";
    let steps = "- select: { label: Town, value: Rome }\n- select: { selector: select, value: 1 }";
    Project::on_page(page, steps).passes_with(&["Rome", "Oslo"]);
}

#[test]
fn a_select_whose_input_is_transparent_shows_its_choice() {
    let page = "<label for=i>Town</label><div onclick='list.hidden = false'><div style='position:absolute;opacity:0;z-index:-1'>
        <input id=i role=combobox readonly></div><div id=shown>Choose</div></div>
        <ul id=list hidden><li role=option onclick='shown.textContent = this.textContent; list.hidden = true'>Oslo</ul>";
    let steps = "
        - select: { label: Town, value: Oslo }
        - assert: { label: Town, value: Oslo }";
    Project::on_page(page, steps).passes_with(&[]);
}

#[test]
fn a_file_reaches_a_hidden_input_or_the_chooser_that_a_button_opens() {
    let page = "<script>const report = ({ target: { files: [file] } }) => file.text().then(text => { hit(file.name + text); document.title += 'x' })</script>
        <input id=plain type=file hidden onchange=report(event)>
        <button onclick=\"Object.assign(document.createElement('input'), { type: 'file', onchange: report }).click()\">Browse</button>";
    let steps = r#"
        - upload: { selector: '#plain', file: 发票.txt }
        - assert: page.title == "x"
        - upload: { text: Browse, file: 发票.txt }
        - assert: page.title == "xx""#;
    Project::on_page(page, steps).file("发票.txt", "=9").passes_with(&["发票.txt=9", "发票.txt=9"]);
}
