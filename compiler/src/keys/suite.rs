//! The keys of suites and of their parts, down to the steps.

use strum::VariantNames;

use super::Kind::{self, *};
use super::browser::{GEOLOCATION, PERMISSION, PROXY};
use super::request::CREDENTIALS;
use super::steps::{EXPECT, STEPS};
use super::{Key, Shape, key};
use crate::ir::{Channel, ColorScheme, Device, FailOn, PlantedFault, Provider};

/// About eleven days: long enough for any wait, and short enough for any clock.
const MOST_SECONDS: f64 = 1e6;
const SECONDS: Kind = Number { min: 0.0, max: MOST_SECONDS };
const WAIT: Kind = Number { min: 0.001, max: MOST_SECONDS };
pub const MOST_PIXELS: u32 = 16384;
const PIXELS: Kind = Integer { min: 1, max: MOST_PIXELS };
const POSITIVE: Kind = Integer { min: 1, max: u32::MAX };

pub static CASES: Kind = List(&Map(&CASE));

const DESCRIPTION: Key = key("description", Text, "What it is for. Reports show it.");
const TAGS: Key = key("tags", List(&Tag), "Labels that `-t` selects by. A case has its presets' tags too.");
const VARIABLES: Key = key("variables", Named(&Term), "Values for `${name}`. They may use functions and each other.");
const SECRETS: Key = key("secrets", Named(&Term), "Variables whose values reach the page and nothing else.");
const SETTINGS: Key = key("config", Map(&CONFIG), "Settings. They replace those of weaker layers, key by key.");
const COOKIE_LIST: Kind = List(&Map(&COOKIE));
const COOKIES: Key = key("cookies", COOKIE_LIST, "Cookies that the browser has before the first step.");
const TEARDOWN: Key = key("teardown", STEPS, "Steps that clean up after the case, however it ends.");
const SURVIVORS: Kind = List(&Map(&SURVIVOR));
const ACCEPTED_SURVIVORS: Key =
    key("accepted_survivors", SURVIVORS, "The faults of `challenge` that the case need not notice.");
const BUILDS_ON: Key = key("preset", Preset, "The preset whose steps run first.").or(&["extends"]);

pub static SUITE: Shape = Shape {
    name: "a suite",
    base: None,
    own: &[
        key("cases", List(&Map(&CASE)), "The tests. A file without them is a library for others to include."),
        SETTINGS,
        VARIABLES,
        SECRETS,
        key("presets", Named(&Map(&PRESET)), "Named first steps and settings that cases share."),
        key("environments", Named(&Map(&ENVIRONMENT)), "Named sets of values, of which `--env` chooses one."),
        key("phrases", Named(&STEPS), "Your own sentences, each with its steps. `{name}` in one takes a value."),
        key("setup", STEPS, "Steps that run once, before the file's first case. Its cases see what they save."),
        key("teardown", STEPS, "Steps that run once, after the file's last case."),
        key(
            "include",
            Either(&[List(&IncludePath), IncludePath]),
            "Files whose presets, phrases, variables, secrets, environments and config this one builds on. Later ones win.",
        ),
    ],
};

pub static FLOW: Shape = Shape {
    name: "a flow",
    base: None,
    own: &[
        key("name", Text, "The name of the file's one case.").required(),
        DESCRIPTION,
        key("steps", STEPS, "What to do, in order.").required(),
        TEARDOWN,
        key("expect", EXPECT, "What must be true once the steps have run."),
        ACCEPTED_SURVIVORS,
        TAGS,
        SETTINGS,
        VARIABLES,
        SECRETS,
    ],
};

pub static CASE: Shape = Shape {
    name: "a case",
    base: Some(&DATA_ON_CASE),
    own: &[
        key("name", Text, "Its name, unique in the file.").required(),
        DESCRIPTION,
        TAGS,
        BUILDS_ON,
        key("steps", STEPS, "What to do, in order. A case with a preset may have none."),
        TEARDOWN,
        key("expect", EXPECT, "What must be true once the steps have run."),
        SETTINGS,
        COOKIES,
        VARIABLES,
        key("data_driven", Map(&DATA_DRIVEN), "Runs the case once for each row of some data."),
        key("skip", Text, "Why the case does not run."),
        ACCEPTED_SURVIVORS,
    ],
};

static SURVIVOR: Shape = Shape {
    name: "an accepted survivor",
    base: None,
    own: &[
        key("fault", Choice(PlantedFault::VARIANTS), "The kind of fault.").required(),
        key(
            "step",
            Text,
            "The step that it is planted in: a sentence as written, a typed step as `challenge` prints it.",
        )
        .required(),
        key("about", Text, "A part of the fault's description, to choose among several in that step."),
        key("reason", Text, "Why the case need not notice it.").required(),
    ],
};

pub static PRESET: Shape = Shape {
    name: "a preset",
    base: None,
    own: &[
        key("steps", STEPS, "Steps that run before those of the case."),
        TEARDOWN,
        DESCRIPTION,
        TAGS,
        SETTINGS,
        COOKIES,
        VARIABLES,
        BUILDS_ON,
        key("reuse_session", Bool, "Runs the steps once; later cases start from the cookies, storage and URL."),
    ],
};

pub static ENVIRONMENT: Shape =
    Shape { name: "an environment", base: None, own: &[VARIABLES, SECRETS, SETTINGS, COOKIES] };

pub static COOKIE: Shape = Shape {
    name: "a cookie",
    base: None,
    own: &[
        key("name", Template, "Its name.").required(),
        key("value", Template, "Its value, which is never printed.").required(),
        key("domain", Setting, "Its host; with a dot in front, subdomains too. Default: the host of `base_url`."),
        key("path", Setting, "The paths that it is sent to. Default: `/`."),
        key("secure", Bool, "Sends it over HTTPS only."),
        key("httpOnly", Bool, "Hides it from the page's scripts.").or(&["http_only"]),
        key("sameSite", Choice(&["Strict", "Lax", "None"]), "Whether other sites may send it.").or(&["same_site"]),
    ],
};

/// The settings that only a file or an environment can give.
pub const RUN_WIDE: [&str; 4] = ["parallel", "results_dir", "filter", "tags"];

const TROUBLE: Kind = Choice(FailOn::VARIANTS);

pub static CONFIG: Shape = Shape {
    name: "config",
    base: None,
    own: &[
        key("llm_provider", Choice(Provider::NAMES), "Who serves the model."),
        key("llm_model", Setting, "The model's name at that provider."),
        key("llm_temperature", Number { min: 0.0, max: 2.0 }, "The model's sampling temperature."),
        key("llm_base_url", Setting, "The address of the provider's API."),
        key("llm_api_key", Setting, "The provider's key. Prefer `${env(NAME)}` or `BURUNNER_LLM_API_KEY`."),
        key("use_vision", Bool, "Whether the model may be sent screenshots. Default: true."),
        key("max_steps", POSITIVE, "The most model calls that a case may make. Default: 30."),
        key(
            "browser_channel",
            Choice(Channel::NAMES),
            "Which browser runs, and which build of it. Default: `chromium`.",
        ),
        key("headless", Bool, "Runs the browser without a window. Default: true."),
        key("keep_browser_open", Bool, "Leaves a headed browser open after the run."),
        key("user_data_dir", Setting, "A browser profile to use in place of a fresh one."),
        key("storage_state", Setting, "A Playwright storage state file with cookies and local storage to start from."),
        key("viewport", Either(&[Map(&VIEWPORT), Text]), "The size of the page, as a mapping or like `1280x720`."),
        key("locale", Setting, "The browser's language, such as `zh-CN`."),
        key("timezone", Setting, "The browser's time zone, such as `Asia/Shanghai`."),
        key("device", Choice(Device::VARIANTS), "A phone or tablet to pose as: its size, scale, touch and user agent."),
        key("user_agent", Setting, "What the browser says that it is."),
        key("color_scheme", Choice(ColorScheme::VARIANTS), "Which colours the page is told that the user prefers."),
        key("geolocation", Map(&GEOLOCATION), "Where the page is told that it is, without having to ask."),
        key("permissions", Either(&[List(&PERMISSION), PERMISSION]), "What pages may do without asking."),
        key("clock", Setting, "The time that the page starts from, such as `2031-06-01T12:00:00Z`."),
        key("headers", Named(&Template), "Headers for every request to the host of `base_url`."),
        key("http_credentials", Map(&CREDENTIALS), "The login for HTTP authentication at the host of `base_url`."),
        key("proxy", Either(&[Setting, Map(&PROXY)]), "An HTTP proxy for the page and for `request` steps."),
        key("browser_args", List(&Setting), "Further switches to start the browser with."),
        key("sandbox", Bool, "With `false`, starts the browser without its sandbox, like `--no-sandbox`."),
        key("ignore_https_errors", Bool, "Accepts bad certificates. Default: false."),
        key("base_url", Setting, "What URLs that start with `/` are relative to. Default: `serve`, else the variable."),
        key("serve", Setting, "A folder to serve on a free loopback port during the run."),
        key("step_timeout", WAIT, "Seconds that a step waits. Default: 5."),
        key("case_timeout", SECONDS, "Seconds that a case may take. Default: 0, no limit."),
        key("teardown_timeout", WAIT, "Seconds that each step of a teardown may take. Default: 30."),
        key("fail_on", Either(&[List(&TROUBLE), TROUBLE]), "Fails a case on a 5xx answer, or an uncaught exception."),
        key("retry_count", Integer { min: 0, max: 1000 }, "How often a case that broke is tried again. Default: 0."),
        key("retry_delay", SECONDS, "Seconds between those tries. Default: 2."),
        COOKIES,
        key("parallel", POSITIVE, "How many cases run at once. For the whole run. Default: 1."),
        key("results_dir", Setting, "Where Allure results go, from the working directory. For the whole run."),
        key("filter", Text, "A regular expression that selects cases by name, like `-k`. For the whole run."),
        key("tags", Either(&[List(&Tag), Tag]), "Selects cases that have one of these, like `-t`. For the whole run."),
    ],
};

pub static VIEWPORT: Shape = Shape {
    name: "a viewport",
    base: None,
    own: &[key("width", PIXELS, "In CSS pixels.").required(), key("height", PIXELS, "In CSS pixels.").required()],
};

const ROWS: Kind = List(&Row);
const SOURCE: Kind = Either(&[DataPath, ROWS, Map(&DATA_SOURCE)]);
const FILTER: Key = key("filter", Expr, "Keeps the rows for which this is true.");
const SKIP_IF: Key = key("skip_if", Expr, "Drops the rows for which this is true.");
const NAME_FIELD: Key = key("name_field", Column, "The column that names each row's case. Default: its number.");

pub static DATA_DRIVEN: Shape = Shape {
    name: "data_driven",
    base: Some(&FILE_FORMAT),
    own: &[
        key("source", SOURCE, "A CSV, TSV, JSON, YAML or xlsx file."),
        key("data", ROWS, "The rows themselves, in place of `source`."),
        FILTER,
        SKIP_IF,
        NAME_FIELD,
    ],
};

static DATA_ON_CASE: Shape = Shape {
    name: "data on a case",
    base: None,
    own: &[
        key("data_source", SOURCE, "0.1.0's spelling of `data_driven`: a path, rows, or `type` with `file` or `data`.")
            .or(&["data"]),
        FILTER.or(&["data_filter"]),
        SKIP_IF.or(&["data_skip_if"]),
        NAME_FIELD.or(&["data_name_field"]),
    ],
};

pub static DATA_SOURCE: Shape = Shape {
    name: "a data source",
    base: Some(&FILE_FORMAT),
    own: &[
        key("type", Choice(&["csv", "tsv", "json", "yaml", "yml", "xlsx", "inline"]), "Default: the file's extension."),
        key("file", DataPath, "The data file."),
        key("data", ROWS, "The rows, for the type `inline`."),
    ],
};

static FILE_FORMAT: Shape = Shape {
    name: "a file's format",
    base: None,
    own: &[
        key("encoding", Text, "The encoding of a data file that is not UTF-8, such as `gbk`."),
        key("delimiter", Text, "The character between the cells of a CSV file. Default: found from the file."),
        key("sheet", Text, "The sheet of an xlsx file."),
        key(
            "header_row",
            POSITIVE,
            "The row of a CSV or xlsx file that names the columns. Default: found from the file.",
        ),
    ],
};
