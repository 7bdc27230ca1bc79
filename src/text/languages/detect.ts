import { plainText } from '../html.js';

const SAMPLE_TEXTS = 400;
const SAMPLE_CHARACTERS = 500;

/** The detector reports Indonesian as Malay, of which it is a standard form. */
const RENAMED: Record<string, string> = { ms: 'id' };

/** The ISO 639-1 code of the language that most texts are in; `und` if none has words to tell by. */
export async function detectLanguage(texts: readonly string[]): Promise<string> {
  const { eld } = await import('eld/extrasmall');
  const step = Math.ceil(texts.length / SAMPLE_TEXTS);
  const votes = new Map<string, number>();
  for (let i = 0; i < texts.length; i += step) {
    const { language } = eld.detect(plainText(texts[i]).slice(0, SAMPLE_CHARACTERS));
    if (language) votes.set(language, (votes.get(language) ?? 0) + 1);
  }
  const [code] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? ['und'];
  return RENAMED[code] ?? code;
}
