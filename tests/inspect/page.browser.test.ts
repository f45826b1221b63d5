// The page of `hostpack inspect --html`, in Chromium. docs/architecture.md says how to run this.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { claude, marketplace, writeBox } from "../check/boxes";
import { manySkills } from "../check/broken";
import { launchChromium } from "../support/chromium";
import { labKitForAll } from "../support/lab-kit-for-all";
import { hostpack, REPOSITORY, tempFolder } from "../support/project";
import { everyKind, MARKUP, oddText, UNSEEN_SPELLED } from "./plugins";

const PLUGINS = {
  source: join(REPOSITORY, "examples/lab-kit"),
  "every host": labKitForAll(),
  odd: writeBox(tempFolder(), oddText()),
  marketplace: writeBox(tempFolder(), marketplace({ kit: everyKind(), big: claude(manySkills(60), { name: "big" }) })),
};
const pages = tempFolder();
const urlOf = (name) => pathToFileURL(join(pages, `${name}.html`)).href;

let browser: Awaited<ReturnType<typeof launchChromium>>;
beforeAll(async () => {
  for (const [name, dir] of Object.entries(PLUGINS)) {
    expect((await hostpack(["inspect", dir, "--html", join(pages, `${name}.html`)])).code).toBe(0);
  }
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function open(name, { width = 1200, colorScheme = "light" } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme, offline: true });
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  // The console tells of whatever the page's own policy has blocked.
  page.on("console", (message) => events.push(message.text()));
  await page.goto(urlOf(name));
  return { page, events };
}

/** Runs in the page: opens every fold, and finds text that is faint or that lies off the screen. */
function measure() {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
  };
  const contrast = (element) => {
    const both = [getComputedStyle(element).color, background(element)].map((colour) => luminance(colour) + 0.05);
    return Math.max(...both) / Math.min(...both);
  };
  const texts = [...document.querySelectorAll("main *")].filter((element) =>
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()),
  );
  const { clientWidth, scrollWidth } = document.documentElement;
  return {
    hasText: texts.length > 50,
    isDark: luminance(background(document.body)) < 0.5,
    // 4.5 is WCAG's level AA for small text.
    faint: texts.filter((element) => contrast(element) < 4.5).map((element) => element.outerHTML),
    offScreen: texts
      .filter((element) => element.getBoundingClientRect().right > clientWidth)
      .map((element) => element.outerHTML),
    scrollsSideways: scrollWidth > clientWidth,
  };
}

const VIEWS = Object.keys(PLUGINS).flatMap((name) => [
  [name, "light", 1200],
  [name, "dark", 1200],
  [name, "light", 320],
  [name, "dark", 390],
]);

test.each(VIEWS)("the %s page loads nothing and is legible in %s at %i pixels", async (name, colorScheme, width) => {
  const { page, events } = await open(name, { colorScheme, width });
  expect(await page.evaluate(measure)).toEqual({
    hasText: true,
    isDark: colorScheme === "dark",
    faint: [],
    offScreen: [],
    scrollsSideways: false,
  });
  expect(events).toEqual([urlOf(name)]);
  await page.close();
});

test("code comes first, then the costs with their exact text, then the grid", async () => {
  const { page } = await open("source");
  expect(await page.locator("h2").allInnerTexts()).toEqual(["Whose code runs", "What it costs", "What loads when"]);
  const exact = page.getByText("- lab-kit:hello: Greets the user in the house style.");
  expect(await exact.isVisible()).toBe(false);
  await page.getByText("The exact text").first().click();
  expect(await exact.isVisible()).toBe(true);
  const marks = page.getByRole("row", { name: /agent reviewer/i }).getByRole("img");
  expect(await marks.evaluateAll((all) => all.map((mark) => mark.ariaLabel))).toEqual(["native", "emulated", "native"]);
});

test("a bar is drawn to scale, with what overflows set apart", async () => {
  const { page } = await open("marketplace");
  const { marketplace } = JSON.parse((await hostpack(["inspect", PLUGINS.marketplace, "--json"])).stdout);
  const { limit, builtIn, needed } = marketplace.together[0].budgets[0];
  const bar = page.locator(".budget .bar").first();
  const width = async (locator) => (await locator.boundingBox()).width;
  const share = async (kind) => (await width(bar.locator(kind))) / (await width(bar));
  expect(await share(".own")).toBeCloseTo(builtIn / (builtIn + needed), 2);
  expect(await share(".excess")).toBeCloseTo(1 - limit / (builtIn + needed), 2);
});

test("a plugin's markup is shown as text", async () => {
  const { page } = await open("odd");
  expect(await page.title()).toBe(`${MARKUP}${UNSEEN_SPELLED} · hostpack inspect`);
  expect(await page.locator(".about").innerText()).toBe(MARKUP + UNSEEN_SPELLED);
  expect(await page.locator("script, img, [onerror]").count()).toBe(0);
});
