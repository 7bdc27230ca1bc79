import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';

export interface Page {
  html: string;
  /** Lets the page's own script and style run, and nothing else: no text can become markup that acts. */
  contentSecurityPolicy: string;
}

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'%3E%3Crect width='32' height='32' rx='8' fill='%234a44d4'/%3E%3Cpath d='M8 11h16M8 21h6m4 0h6' stroke='white' stroke-width='4' stroke-linecap='round'/%3E%3C/svg%3E";

/** Named from the package's root, so that the sources find the bundle too. */
function readBundle(name: string): Promise<string> {
  return readFile(new URL(`../../dist/dashboard/web/${name}`, import.meta.url), 'utf8');
}

/** The whole page as one document. A `report` (base64) is in the page, and the other two ask their server. */
export async function buildPage(kind: 'dashboard' | 'file' | { report: string }): Promise<Page> {
  const report = typeof kind === 'object' ? kind.report : undefined;
  const [script, style] = await Promise.all([readBundle('main.js'), readBundle('main.css')]);
  const allow = (inline: string): string => `'sha256-${createHash('sha256').update(inline).digest('base64')}'`;
  const contentSecurityPolicy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    'img-src data:',
    `connect-src ${report === undefined ? "'self'" : "'none'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}">
<title>l2ga</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body${kind === 'file' ? ' class="file"' : ''}>
<noscript>This page needs JavaScript.</noscript>
${report === undefined ? '' : `<script type="text/plain" id="report">${report}</script>`}
<script type="module">${script}</script>
</body>
</html>
`;
  return { html, contentSecurityPolicy };
}
