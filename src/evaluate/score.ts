import { entryOf } from '../util/frequencies.js';
import { type CleanedPair, type Finding, NOISE_VERDICTS, type NoiseVerdict, type Verdict } from '../pair/finding.js';
import type { LabelledPair, Truth } from '../pair/labelled.js';
import { phraseKey } from '../text/compare.js';
import { wholeMatches } from '../text/search.js';
import { Tokenizer } from '../text/tokens.js';
import { Counter, type Figures, percent } from './figures.js';

const JUDGED = ['supported', ...NOISE_VERDICTS] as const;

export interface Scores {
  pairs: number;
  /** The mean F1 of the three noise verdicts, or of those that occur. */
  noiseF1: number;
  /** The share of pairs with every judged slot right. */
  rowsRight: number;
  verdicts: Record<NoiseVerdict | 'supported', Figures>;
  /** `contradicted` and `missing` findings that give the right value too. */
  repair: Figures;
  /** The same, of those that were applied. */
  applied: Figures;
  /** For each slot, the three noise verdicts together. */
  slots: (Figures & { slot: string })[];
}

/** One item that is supported is enough for its slot. */
function findingFor(slot: string, { findings }: CleanedPair): Finding | undefined {
  const order: Verdict[] = ['supported', 'contradicted', 'unmentioned', 'unchecked', 'missing'];
  const own = findings.filter((finding) => finding.slot === slot);
  return own.sort((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict))[0];
}

/** True if `value` is an accepted one or, where none is given, holds or lies in a labelled span. */
function isRightValue(value: string, { accept, spans }: Truth, text: string, tokenizer: Tokenizer): boolean {
  const { words } = tokenizer.tokenize(value);
  if (accept) return accept.some((right) => phraseKey(tokenizer.tokenize(right).words) === phraseKey(words));
  const points = [...text];
  return (spans ?? []).some(([start, end]) => {
    const quoted = tokenizer.tokenize(points.slice(start, end).join('')).words;
    return wholeMatches(words, quoted).length > 0 || wholeMatches(quoted, words).length > 0;
  });
}

/** `cleaned` is in the order of `labelled`. */
export function scoreLabelled(labelled: readonly LabelledPair[], cleaned: readonly CleanedPair[]): Scores {
  const tokenizer = new Tokenizer();
  const verdicts = {
    supported: new Counter(),
    contradicted: new Counter(),
    missing: new Counter(),
    unmentioned: new Counter(),
  };
  const [repair, applied] = [new Counter(), new Counter()];
  const slots = new Map<string, Counter>();
  const isNoise = (verdict: string): boolean => NOISE_VERDICTS.some((noise) => noise === verdict);
  const isRepair = (verdict: string): boolean => verdict === 'contradicted' || verdict === 'missing';

  const rightRows = labelled.filter(({ truth: truths, text }, row) => {
    const rights = truths.map((truth) => {
      const finding = findingFor(truth.slot, cleaned[row]);
      const said = finding?.verdict ?? 'absent';
      const isRight = said === truth.verdict;
      for (const verdict of JUDGED) verdicts[verdict].add(said === verdict, truth.verdict === verdict);
      entryOf(slots, truth.slot, () => new Counter()).add(isNoise(said), isNoise(truth.verdict), isRight);
      const isMended = isRight && isRepair(said) && isRightValue(finding?.textValue ?? '', truth, text, tokenizer);
      repair.add(isRepair(said), isRepair(truth.verdict), isMended);
      applied.add(isRepair(said) && finding?.applied === true, isRepair(truth.verdict), isMended);
      return isRight;
    });
    return rights.every(Boolean);
  });

  const noise = NOISE_VERDICTS.map((verdict) => verdicts[verdict]).filter(({ isUsed }) => isUsed);
  return {
    pairs: labelled.length,
    noiseF1: percent(
      noise.reduce((sum, counter) => sum + counter.figures().f1, 0),
      100 * noise.length,
    ),
    rowsRight: percent(rightRows.length, labelled.length),
    verdicts: Object.fromEntries(JUDGED.map((verdict) => [verdict, verdicts[verdict].figures()])) as Scores['verdicts'],
    repair: repair.figures(),
    applied: applied.figures(),
    slots: [...slots].map(([slot, counter]) => ({ slot, ...counter.figures() })),
  };
}
