//! Tabs and dialogs.

use crate::support::{Project, Reply};

#[test]
fn a_new_tab_is_current_until_it_closes() {
    for opener in ["<a href={other}/help target=_blank>Help</a>", "<b onclick=window.open('/help')>Help</b>"] {
        let page = format!("{opener}<button onclick=hit('home')>OK</button>");
        let project = Project::on_page(&page, "- click: { text: Help }\n- click: { text: OK }\n- click: { text: OK }");
        project
            .site
            .reply("/help", [Reply::html("<button onclick=hit('help');window.close()>OK</button>").after_ms(300)]);
        project.passes_with(&["help", "home"]);
    }
}

#[test]
fn a_tab_in_the_background_can_be_chosen() {
    let steps = "
        - click: { text: Help }
        - tab: { title: Hom }
        - click: { text: OK }
        - tab: { url: /help }
        - click: { text: OK }";
    let page = "<title>Home</title><a href=/help target=_blank>Help</a><button onclick=hit('home')>OK</button>";
    let project = Project::on_page(page, steps);
    project.site.page("/help", "<button onclick=hit('help')>OK</button>");
    project.passes_with(&["home", "help"]);
    project.suite("", "- tab: { title: Cart }").fails_with(r#"the tabs are "Home""#);
}

#[test]
fn a_dialog_waits_for_the_next_step() {
    let page = "<button onclick=\"hit(confirm('Sure?') + ' ' + prompt('Name?', 'given'))\">Ask</button>
        <button onclick=\"setTimeout(() => hit(confirm('Late?')), 200)\">Later</button>";
    let steps = "
        - click: { text: Ask }
        - dialog: accept
        - dialog: { answer: 小明 }
        - click: { text: Ask }
        - dialog: dismiss
        - dialog: accept
        - click: { text: Later }
        - dialog: accept";
    Project::on_page(page, steps).passes_with(&["true 小明", "false given", "true"]);
}

#[test]
fn an_alert_that_no_step_answers_is_accepted() {
    let page = "<script>alert('Welcome')</script><button onclick=\"alert('Done'); hit(1)\">Go</button>";
    let outcome =
        Project::on_page(page, "- click: { text: Go }\n- assert: '\"Done\" in page.text'\n- click: { text: Go }")
            .passes_with(&["1", "1"]);
    assert!(outcome.results[0].to_string().contains("Welcome"));
}

#[test]
fn a_confirm_that_no_step_answers_is_never_accepted() {
    let page = "<button onclick=\"if (confirm('Erase?')) hit('erased')\">Erase</button>";
    let project = Project::on_page(page, "- click: { text: Erase }\n- press: Enter");
    project.fails_with(r#"confirm "Erase?""#);
    project.suite("", "- click: { text: Erase }").run("run suite.yaml").exits(1).says("Erase?");
    assert_eq!(project.site.hits(), [""; 0]);
}

#[test]
fn a_page_that_asks_before_it_is_left_is_left() {
    let page = "<script>onbeforeunload = event => event.preventDefault()</script><button>Edit</button>";
    let project = Project::on_page(page, "- click: { text: Edit }\n- navigate: /next\n- click: { text: Next }");
    project.site.page("/next", "<button onclick=hit(1)>Next</button>");
    project.passes_with(&["1"]);
}
