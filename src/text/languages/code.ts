import { L2gaError } from '../../util/error.js';

/** Made on first use, since loading the names takes longer than `--help` may. */
let names: Intl.DisplayNames | undefined;

const nameOf = (code: string): string | undefined =>
  (names ??= new Intl.DisplayNames('en', { type: 'language', fallback: 'none' })).of(code);

export const languageName = (code: string): string => (code !== 'und' && nameOf(code)) || 'an unknown language';

/** The ISO 639-1 code for `de`, `deu`, `de-CH`, `pt_BR` or `German`. */
export function languageCodeOf(given: string): string {
  const wanted = given.trim().toLowerCase();
  const tag = /^([a-z]{2,3})(?:[-_][a-z\d]+)*$/.exec(wanted)?.[1];
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const code =
    tag ?? letters.flatMap((a) => letters.map((b) => a + b)).find((each) => nameOf(each)?.toLowerCase() === wanted);
  if (code === undefined || (code !== 'und' && !nameOf(code)))
    throw new L2gaError('usage', `"${given}" is no language: expected a code such as de, or a name such as German`);
  return new Intl.Locale(code).language ?? code;
}
