// Writes LICENSE-THIRD-PARTY.txt in the working directory: the licences of what is built into the binary or the extension.
// Usage: node scripts/notices.js binary|extension

import { execFileSync, execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ name: string, version: string, license: string, repository?: string | null, folder: string }} Part */

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const OPTIONS = /** @type {const} */ ({ cwd: ROOT, encoding: "utf8", maxBuffer: Infinity });
/** What the page script and the HTML report's program include. */
const BUNDLED = ["dom-accessibility-api", "preact"];
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.(rs|js)$)/i;

/** @returns {Part[]} The crates that are linked on this system. */
function crates() {
  const cargo = (/** @type {string} */ args) => execFileSync("cargo", args.split(" "), OPTIONS);
  const tree = cargo("tree --locked --edges normal,no-proc-macro --prefix none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {(Part & { source: string | null, manifest_path: string })[]} */
  const packages = JSON.parse(cargo("metadata --locked --format-version 1 --filter-platform host-tuple")).packages;
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: path.dirname(crate.manifest_path) }));
}

/** @param {string} folder @returns {Part} */
function npmPackage(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  return { name, version, license, repository: repository?.url ?? repository, folder };
}

/** @returns {Part[]} */
function extensionPackages() {
  /** @type {{ path: string }[]} */
  const packages = JSON.parse(execSync('npm query ".workspace .prod"', OPTIONS));
  return packages.map((it) => npmPackage(it.path));
}

/** @param {string} folder @returns {string[]} Also those of the code that the package has copied from others. */
function licenceTexts(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : licenceTexts(file);
    return LICENCE_FILE.test(entry.name) ? [readFileSync(file, "utf8").replaceAll("\r\n", "\n").trim()] : [];
  });
}

/** @param {Part[]} parts @returns {string} A list of the parts, then each text once, under the names of those that have it. */
function notices(parts) {
  /** @type {Map<string, Set<string>>} */
  const holders = new Map();
  for (const { name, folder } of parts) {
    for (const text of licenceTexts(folder)) holders.set(text, (holders.get(text) ?? new Set()).add(name));
  }
  const list = parts.map((it) => `${it.name} ${it.version} (${it.license}) ${it.repository ?? ""}`.trim());
  const texts = [...holders].map(([text, names]) => `${"=".repeat(80)}\n${[...names].join(", ")}\n\n${text}`);
  return `${["burunner includes this software, under the licences below.", list.join("\n"), ...texts].join("\n\n")}\n`;
}

const partsOf = {
  binary: () => [...crates(), ...BUNDLED.map((name) => npmPackage(path.join(ROOT, "node_modules", name)))],
  extension: extensionPackages,
};
const product = process.argv[2];
if (product !== "binary" && product !== "extension") throw new Error("Usage: node scripts/notices.js binary|extension");
writeFileSync("LICENSE-THIRD-PARTY.txt", notices(partsOf[product]()));
