// What the cases share: the phrases and presets of tests/gitea/gitea.yaml.

import { randomBytes } from "node:crypto";
import path from "node:path";
import { test as base, expect } from "@playwright/test";

/** @import { APIRequestContext, Fixtures, Page, PlaywrightTestArgs } from "@playwright/test" */

export const PASSWORD = process.env.GITEA_PASSWORD ?? "";
export const USERS = ["alice", "bob"];
export const ALICES_LOGIN = path.resolve("test-results/alice.json");

/**
 * Calls Gitea's API, which must answer with one of `statuses`, or else with 2xx.
 * @typedef {(method: string, url: string, data?: object, statuses?: number[]) => Promise<any>} Api
 * @type {(request: APIRequestContext, user: string) => Api}
 */
export const apiOf = (request, user) => async (method, url, data, statuses) => {
  const headers = { authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}` };
  const response = await request.fetch(`/api/v1${url}`, { method, data, headers });
  if (statuses) expect(statuses).toContain(response.status());
  else await expect(response).toBeOK();
  return JSON.parse((await response.text()) || "null");
};

/** @type {(page: Page, user: string, password: string) => Promise<void>} */
export async function submitLogin(page, user, password) {
  await page.getByRole("textbox", { name: "Username or Email Address" }).fill(user);
  await page.getByRole("textbox", { name: "Password" }).fill(password);
  await page.getByRole("button", { name: "Sign In" }).click();
}

/** @type {(page: Page, user: string) => Promise<void>} */
export async function signIn(page, user) {
  await page.goto("/user/login");
  await submitLogin(page, user, PASSWORD);
  await expect(page).toHaveTitle(new RegExp(`${user} - Dashboard`));
}

/**
 * `name` is that of a repository which is deleted after the case. `repo` is the same, and creates it first.
 * @type {Fixtures<{ api: Api, name: string, repo: string }, {}, PlaywrightTestArgs>}
 */
const fixtures = {
  api: ({ request }, use) => use(apiOf(request, "alice")),
  async name({ api }, use) {
    const name = `e2e-${randomBytes(4).toString("hex")}`;
    await use(name);
    await api("DELETE", `/repos/alice/${name}`, undefined, [204, 404]);
  },
  async repo({ api, name }, use) {
    await api("POST", "/user/repos", { name, auto_init: true, readme: "Default", default_branch: "main" });
    await use(name);
  },
};

export const test = base.extend(fixtures);
