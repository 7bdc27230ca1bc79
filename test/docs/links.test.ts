import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const pages = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];
const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/```[^]*?```/g, '');

function linksIn(page: string) {
  const withoutCode = proseOf(page).replace(/(`+).+?\1/g, '');
  return [...withoutCode.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** As GitHub makes them from the headings. */
const anchorsIn = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it.each(pages)('every link of %s leads to a file and a heading', (page) => {
  const isBroken = ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor));
  expect(linksIn(page).filter(isBroken)).toEqual([]);
});

it('the README links to every page', () => {
  expect(linksIn('README.md').map(({ target }) => target)).toEqual(expect.arrayContaining(pages.slice(1)));
});
