// A comma inside a number or brackets separates nothing.
const SEPARATOR = /[;|•\n，、；]|,(?!\d)(?![^(]{0,80}\))| \/ /u;
const SEPARATOR_OR_SLASH = new RegExp(String.raw`${SEPARATOR.source}|(?<=\p{L}{2})/(?=\p{L}{2})`, 'u');

/** The members of a list in one cell. A slash separates words, as in `oak/steel`, but not in `20 sheets/pack`. */
export function listMembers(cell: string): string[] {
  return cell
    .split(/^\s*\d/.test(cell) ? SEPARATOR : SEPARATOR_OR_SLASH)
    .map((member) => member.trim())
    .filter(Boolean);
}
