import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { detect } from "../dist/browser.js";
import { needs, readJson, repository, which } from "./support/index.js";

const executablePath = process.env.CHROMIUM ?? which("chromium", "chromium-browser", "google-chrome");
const PHONE = { width: 390, height: 664 };
const TYPES = {
  ".html": "text/html",
  ".md": "text/plain",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
};

async function serve(t) {
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, "http://localhost");
    const type = TYPES[extname(pathname)];
    const body = type && (await readFile(join(repository, pathname)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": type ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test("the playground", needs("Chromium", executablePath), async (t) => {
  const origin = await serve(t);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());

  /** Runs `body` in a tab of its own, which must raise no error and ask for nothing but the checkout's files. */
  const inNewTab = (name, body, viewport) =>
    t.test(name, async () => {
      const page = await browser.newPage({ viewport });
      const faults = [];
      page.on("pageerror", (error) => faults.push(error));
      page.on("request", (request) => {
        const isOwnFile = request.url().startsWith(origin) && !request.url().includes("?") && !request.postData();
        if (!isOwnFile && !request.url().startsWith("data:")) faults.push(request.url());
      });
      await page.goto(`${origin}/examples/playground/index.html`);
      await page.waitForSelector("#report .verdict");
      await body(page, {
        verdict: () => page.locator("#report h2").innerText(),
        report: () => page.locator("#report").innerText(),
        picked: () => page.locator("#situation option:checked").textContent(),
      });
      assert.deepEqual(faults, []);
      await page.close();
    });

  await inNewTab("gives each example its verdict and evidence", async (page, { verdict, report }) => {
    const verdicts = [];
    for (const title of await page.locator("optgroup[label=Examples] option").allTextContents()) {
      await page.selectOption("#situation", title);
      verdicts.push(await verdict());
      assert.match(await report(), /Evidence/);
    }
    assert.deepEqual(verdicts, ["Ready", "Needs input", "Blocked", "Ready", "Codex"]);
  });

  await inNewTab("offers every built-in world, with the tools that are typed", async (page, { verdict, report }) => {
    const worlds = await page.locator("optgroup[label='Built-in worlds'] option").allTextContents();
    const builtIn = await readFile(join(repository, "guest/data/worlds.toml"), "utf8");
    assert.deepEqual(new Set(worlds), new Set(builtIn.match(/(?<=^\[world\.)[\w-]+/gm)));
    await page.selectOption("#profile", "None: detect only");
    for (const world of worlds) {
      await page.selectOption("#situation", world);
      assert.ok((await verdict()).startsWith(detect({ as: world }).agent?.name ?? "No agent"), world);
    }
    await page.selectOption("#situation", "cowork");
    await page.selectOption("#profile", "agentic-tasks");
    await page.fill("#tools", "Bash, mcp__airtable__list_records");
    assert.match(await report(), /^Ready.*Environment\s+cowork\s+Provider\s+airtable/s);
  });

  await inNewTab("resumes a question with the button pressed", async (page, { report }) => {
    await page.selectOption("#situation", "Two providers at once");
    await page.getByRole("button", { name: "airtable" }).click();
    assert.match(await report(), /^Ready.*Provider\s+airtable/s);
  });

  await inNewTab("shows the facts of a profile of one's own, under its settings", async (page, { report }) => {
    await page.selectOption("#profile", "Your own");
    assert.match(await report(), /^Ready.*Facts\s+on-windows\s+false\s+style\s+"plain"/s);
    await page.selectOption("#situation", "windows");
    await page.fill("#settings", "style = rich\n");
    assert.match(await report(), /Facts\s+on-windows\s+true\s+style\s+"rich"/);
    await page.fill("#settings", "stlye=rich");
    assert.match(await report(), /^No answer.*stlye.*style/s);
    await page.fill("#source", 'nmae = "x"');
    assert.match(await report(), /^Cannot use this profile.*nmae/s);
  });

  await inNewTab("shows confidence, config and an integration's reason", async (page, { report }) => {
    assert.match(await report(), /Confidence\s+(high|medium|low).*Config.*"tasks-1"/s);
    await page.selectOption("#situation", "Optional skills");
    const { integrations } = JSON.parse(await page.locator("details pre").textContent());
    assert.ok(integrations.length > 1);
    for (const { detail } of integrations) assert.ok((await report()).includes(detail), detail);
  });

  await inNewTab("claims an order of agents only when it is known", async (page, { report }) => {
    await page.selectOption("#situation", "Codex inside Claude Code");
    assert.match(await report(), /Chain\s+codex in claude-code/);
    const cases = readJson(repository, "tests/cases/detect-tricky.json");
    await page.fill("#snapshot", JSON.stringify(cases.find(({ name }) => name === "two-agents-no-ancestors").snapshot));
    assert.match(await report(), /Chain\s+(claude-code and codex|codex and claude-code), in an unknown order/);
  });

  await inNewTab("refuses what is no snapshot, and shows a pasted one's text as text", async (page, { verdict }) => {
    await page.selectOption("#profile", "None: detect only");
    for (const text of ["", "{", "{}", "[]", "null", '{"name": "app"}', JSON.stringify(detect({ as: "cowork" }))]) {
      await page.fill("#snapshot", text);
      assert.equal(await verdict(), "Cannot use this snapshot", text);
    }
    await page.fill("#snapshot", JSON.stringify({ schema: 1, tools: ["mcp__cowork__<img src=x>"] }));
    assert.match(await page.locator("#report").textContent(), /<img src=x>/);
    assert.equal(await page.locator("img").count(), 0);
  });

  await inNewTab("keeps pasted text under a name of its own", async (page, { verdict, picked }) => {
    const pasted = JSON.stringify({ schema: 1, env: { GEMINI_CLI: "1" } });
    await page.selectOption("#profile", "Your own");
    await page.fill("#source", 'name = "mine"');
    await page.fill("#snapshot", pasted);
    assert.equal(await picked(), "Your snapshot 1");

    await page.selectOption("#situation", "Optional skills");
    await page.fill("#snapshot", "{");
    await page.reload();
    await page.selectOption("#situation", "Your snapshot 1");
    assert.equal(await page.inputValue("#snapshot"), pasted);
    assert.equal(await page.inputValue("#source"), 'name = "mine"');
    await page.selectOption("#profile", "None: detect only");
    assert.equal(await verdict(), "Gemini CLI");
  });

  await inNewTab("links to the docs, and comes back as it was left", async (page, { verdict, picked }) => {
    await page.selectOption("#situation", "A nested pipeline");
    const snapshot = await page.inputValue("#snapshot");
    for (const link of await page.locator("nav a").all()) {
      const [response] = await Promise.all([page.waitForResponse(/\.md$/), link.click()]);
      assert.equal(response.status(), 200);
      await page.waitForURL(/\.md$/);
      await page.goBack();
      assert.deepEqual([await verdict(), await picked()], ["Blocked", "A nested pipeline"]);
      assert.equal(await page.inputValue("#snapshot"), snapshot);
    }
  });

  await inNewTab(
    "fits a phone, where a profile's error stays in sight",
    async (page) => {
      for (const picker of await page.locator("select").all()) {
        const { width } = await picker.boundingBox();
        const needed = await picker.evaluate((select) => {
          const copy = select.parentElement.appendChild(select.cloneNode(true));
          copy.style.cssText = "position: absolute; width: max-content";
          const { width } = copy.getBoundingClientRect();
          copy.remove();
          return width;
        });
        assert.ok(needed <= width, `a picker is ${width} px wide, and needs ${needed}`);
      }
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);

      await page.selectOption("#profile", "Your own");
      await page.fill("#source", 'nmae = "x"');
      assert.match(await page.innerText("#problem"), /nmae/);
      const { y, height } = await page.locator("#problem").boundingBox();
      assert.ok(y >= 0 && y + height <= PHONE.height, `the error is at ${y} px`);
      await page.fill("#source", 'name = "x"');
      assert.ok(await page.isHidden("#problem"));
    },
    PHONE,
  );
});
