// Checks that every view must pass. Each gives a list of faults, so a test reads `expect(await ...).toEqual([])`.
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { until } from './service-process.js';

export const PHONE = { width: 390, height: 844 };

/** What axe finds, by all of its default rules. */
export async function axeViolations(page: Page): Promise<string[]> {
  // A script tag would break the page's content security policy. `evaluate` is not subject to it.
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

/** The elements that reach past the window's edge, scroll sideways, or hide part of their content. */
export function cutOff(page: Page): Promise<string[]> {
  return page.evaluate(`[...document.querySelectorAll('html, body *')]
    .filter((element) => {
      const { left, right, width } = element.getBoundingClientRect();
      // An element of one pixel is there for screen readers alone.
      if (width <= 1 || !element.checkVisibility()) return false;
      const clips = getComputedStyle(element).overflowX !== 'visible' || element.tagName === 'HTML';
      return left < -1 || right > innerWidth + 1 || (clips && element.scrollWidth > element.clientWidth + 1);
    })
    .map((element) => element.outerHTML.slice(0, 120))`);
}

/** The faults of the view as it is, and then at a phone's width. Leaves the window as it was. */
export async function usabilityFaults(page: Page): Promise<string[]> {
  const size = page.viewportSize()!;
  const faults = await axeViolations(page);
  await page.setViewportSize(PHONE);
  // A chart follows its box a frame later.
  await until('the charts to fit', () =>
    page.evaluate(`[...document.querySelectorAll('canvas')].every((it) => it.clientWidth < innerWidth)`),
  );
  faults.push(...(await cutOff(page)).map((html) => `cut off on a phone: ${html}`), ...(await axeViolations(page)));
  await page.setViewportSize(size);
  return [...new Set(faults)];
}
