// The cases of tests/gitea/gitea.yaml, with the same actions and checks.

import path from "node:path";
import { devices, expect } from "@playwright/test";
import { ALICES_LOGIN, PASSWORD, signIn, submitLogin, test } from "./fixtures.js";

const CRASH_LOG = path.join(import.meta.dirname, "../../tests/gitea/fixtures/crash.log");

test("login good", async ({ page }) => {
  const link = page.getByRole("navigation", { name: "Navigation Bar" }).getByText("Sign In");
  await page.goto("/");
  await link.click();
  await submitLogin(page, "alice", PASSWORD);
  await expect(page).toHaveTitle(/Dashboard/);
  await expect(link).toBeHidden();
});

test("login bad", async ({ page }) => {
  await page.goto("/user/login");
  await submitLogin(page, "alice", "wrong-one");
  await expect(page.getByRole("main").getByRole("paragraph")).toHaveText("Username or password is incorrect.");
  await expect(page.getByRole("textbox", { name: "Password" })).toHaveAttribute("type", "password");
  await expect(page).toHaveURL(/\/user\/login/);
});

test.describe("as alice", () => {
  test.use({ storageState: ALICES_LOGIN });

  test("create repo", async ({ page, name }) => {
    await page.goto("/");
    await page.getByRole("menu", { name: "Create…" }).click();
    await page.getByRole("menuitem", { name: "New Repository" }).click();
    await page.getByRole("textbox", { name: "Repository Name" }).fill(name);
    await page.getByRole("textbox", { name: "Description" }).fill("Made by the suite");
    await page.getByRole("checkbox", { name: "Make repository private" }).check();
    await page.getByRole("checkbox", { name: "Initialize Repository" }).check();
    await page.getByRole("button", { name: "Create Repository" }).click();
    await expect(page).toHaveURL(`/alice/${name}`);
    await expect(page.locator(".repo-header .label").first()).toHaveText("Private");
    await expect(page.locator(".repo-description")).toHaveText("Made by the suite");
    await expect(page.locator("#repo-files-table").getByRole("link", { name: "README.md" })).toBeVisible();
  });

  test("create file", async ({ page, repo }) => {
    await page.goto(`/alice/${repo}`);
    await page.getByRole("menu").filter({ hasText: "Add File" }).click();
    await page.getByRole("menuitem", { name: "New File" }).click();
    await page.getByRole("textbox", { name: "Name your file…" }).fill("hello.py");
    await page.getByRole("textbox", { name: "Editor content" }).focus();
    await page.keyboard.insertText("print('hi')");
    await page.locator("[name=commit_summary]").fill("Add hello");
    await page.getByRole("button", { name: "Commit Changes" }).click();
    await expect(page.locator(".latest-commit .commit-summary")).toHaveText("Add hello");
    await expect(page.getByRole("main").getByRole("table")).toContainText("print('hi')");
    const raw = page.getByRole("link", { name: "Raw" });
    await expect(raw).toHaveAttribute("href", `/alice/${repo}/raw/branch/main/hello.py`);
  });

  test("issue with metadata", async ({ page, api, repo }) => {
    for (const name of ["bug", "docs"]) await api("POST", `/repos/alice/${repo}/labels`, { name, color: "#2185d0" });
    await api("POST", `/repos/alice/${repo}/milestones`, { title: "v1.0" });
    await api("PUT", `/repos/alice/${repo}/collaborators/bob`, { permission: "write" });
    await page.goto(`/alice/${repo}/issues/new`);
    const title = page.getByRole("textbox", { name: "Title" });
    const section = (/** @type {string} */ hasText) => page.locator(".issue-sidebar-combo", { hasText });
    const choose = async (/** @type {string} */ heading, /** @type {string} */ name) => {
      await section(heading).getByRole("combobox").click();
      await section(heading).getByRole("link", { name }).click();
    };
    await title.fill("Login button is grey");
    await choose("Labels", "bug");
    await title.click();
    await choose("Milestone", "v1.0");
    await choose("Assignees", "bob");
    await title.click();
    await page.getByRole("button", { name: "Create Issue" }).click();
    await expect(page.locator("#issue-title-display h1")).toHaveText(/#\d+/);
    const chosen = (/** @type {string} */ heading) => section(heading).locator(".ui.list .item:visible");
    await expect(chosen("Labels")).toHaveText("bug");
    await expect(chosen("Milestone")).toHaveText("v1.0");
    await expect(chosen("Assignees")).toHaveText("bob");
    await expect(chosen("Labels").getByText("docs")).toBeHidden();
  });

  test("comment with attachment", async ({ page, api, repo }) => {
    await api("POST", `/repos/alice/${repo}/issues`, { title: "Logs" });
    await page.goto(`/alice/${repo}/issues/1`);
    await page.getByRole("textbox", { name: "Leave a comment" }).fill("Log attached");
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Drop files or click here to upload." }).click();
    await (await chooser).setFiles(CRASH_LOG);
    await page.getByRole("link", { name: "Copy link" }).waitFor();
    await page.getByRole("button", { name: "Comment", exact: true }).click();
    const last = page.getByRole("main").getByRole("article").last();
    await expect(last).toContainText("Log attached");
    await expect(last).toContainText("crash.log");
  });

  test("filter and sort", async ({ page, api, repo }) => {
    const bugs = ["Crash on start", "Memory leak", "Slow search"];
    for (const [name, titles] of Object.entries({ docs: ["Write the manual"], bug: bugs })) {
      const label = await api("POST", `/repos/alice/${repo}/labels`, { name, color: "#2185d0" });
      for (const title of titles) await api("POST", `/repos/alice/${repo}/issues`, { title, labels: [label.id] });
    }
    await page.goto(`/alice/${repo}/issues`);
    const issues = page.locator("#issue-list > .flex-item");
    await expect(issues).toHaveCount(4);
    await page.getByRole("combobox").filter({ hasText: "Label" }).click();
    await page.getByRole("option", { name: "bug" }).click();
    await page.waitForLoadState();
    await page.getByRole("menu").filter({ hasText: "Sort" }).click();
    await page.getByRole("menuitem", { name: "Oldest" }).click();
    await expect(issues).toHaveCount(3);
    await expect(issues.locator(".issue-title")).toHaveText(bugs);
    await expect(issues.getByText("Write the manual")).toBeHidden();
  });

  test("pull request and merge", async ({ page, api, repo }) => {
    const commit = { content: "aGkK", message: "Add feature", branch: "main", new_branch: "feature" };
    await api("POST", `/repos/alice/${repo}/contents/feature.txt`, commit);
    await page.goto(`/alice/${repo}/compare/main...feature`);
    await page.getByRole("button", { name: "New Pull Request" }).click();
    await page.getByRole("textbox", { name: "Title" }).fill("Ship the feature");
    await page.getByRole("button", { name: "Create Pull Request" }).click();
    // The first click opens a form, and the second submits it.
    await page.getByRole("button", { name: "Create merge commit" }).click();
    await page.getByRole("button", { name: "Create merge commit" }).click();
    await expect(page.locator(".issue-state-label")).toHaveText("Merged");
    await expect(page.locator("#issue-title-display h1")).toContainText("Ship the feature");
    await page.goto(`/alice/${repo}`);
    const files = page.locator("#repo-files-table .repo-file-item");
    await expect(files.getByRole("link", { name: "feature.txt" })).toBeVisible();
    await expect(files).toHaveCount(2);
  });

  test("second user", async ({ page, browser, api, repo }) => {
    const bobs = await browser.newPage({ storageState: { cookies: [], origins: [] } });
    await signIn(bobs, "bob");
    await bobs.goto(`/alice/${repo}`);
    const tabs = bobs.getByRole("main").getByRole("navigation");
    await expect(tabs.getByRole("link", { name: "Issues" })).toBeVisible();
    await expect(tabs.getByText("Settings")).toBeHidden();
    await api("PATCH", `/repos/alice/${repo}`, { private: true });
    await bobs.reload();
    await expect(bobs.getByRole("main")).toContainText("404");
    await bobs.close();
    await page.goto(`/alice/${repo}`);
    await expect(page.locator("body")).toContainText("Private");
  });

  test("delete repo", async ({ page, repo }) => {
    await page.goto(`/alice/${repo}/settings`);
    await page.getByRole("button", { name: "Delete This Repository" }).click();
    const dialog = page.locator("#delete-repo-modal");
    await dialog.getByRole("textbox", { name: "Repository Name" }).fill(repo);
    await dialog.getByRole("button", { name: "Delete Repository" }).click();
    await expect(page.getByText("The repository has been deleted.")).toBeVisible();
    await page.goto("/alice?tab=repositories");
    await expect(page.getByRole("main").getByText(repo)).toBeHidden();
  });

  test("server error on star", async ({ page, repo }) => {
    await page.goto(`/alice/${repo}`);
    await page.route("**/action/star", (route) => route.fulfill({ status: 500 }), { times: 1 });
    await page.getByRole("button", { name: "Star" }).click();
    await expect(page.getByText("Error 500")).toBeVisible();
  });

  test("api seed", async ({ page, api, name }) => {
    await api("POST", "/user/repos", { name }, [201]);
    await page.goto(`/alice/${name}`);
    await expect(page.locator("body")).toContainText("Quick Guide");
  });
});

test.describe("on a phone", () => {
  const { viewport, userAgent, deviceScaleFactor, isMobile, hasTouch } = devices["iPhone 15"];
  test.use({ viewport, userAgent, deviceScaleFactor, isMobile, hasTouch });

  test("phone", async ({ page }) => {
    const explore = page.getByRole("navigation", { name: "Navigation Bar" }).getByText("Explore");
    await page.goto("/user/login");
    await expect(explore).toBeHidden();
    await page.getByRole("button", { name: "Navigation Menu" }).click();
    await explore.click();
    await expect(page).toHaveURL(/\/explore\/repos/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  });
});
