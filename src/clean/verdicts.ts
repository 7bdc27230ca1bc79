// Step 4 of a finding: from the scorer's probabilities to verdicts. docs/model.md has this as a table.
import type { ParsedItem } from '../align/parse.js';
import { mayHoldSeveral } from '../align/slots/slot.js';
import type { Verdict } from '../pair/finding.js';
import { overlaps, type Range } from '../text/compare.js';
import { shareWithin } from '../text/relation.js';
import type { CleanOptions } from './options.js';
import { LIKELY_FROM, type Mention, type Question, type Questions } from './questions.js';

/** A finding, before the user's thresholds and policy. */
export interface RawFinding {
  slot: string;
  item: number | null;
  verdict: Verdict;
  textValue: string | null;
  confidence: number;
  places: readonly Range[];
  reason?: string;
  reasons?: string[];
}

/** Less likely changes are not worth the reader's time. */
export const REPORT_AT = 0.25;
const EVEN_ODDS = 0.5;

export interface Judge {
  /** That the change is right, or that the item is not stated. */
  confidence(question: Question): number;
  reasons(question: Question, isYes: boolean): string[];
}

interface Change {
  question: Question;
  probability: number;
}

/** The mention's best place, and the others that are about as likely. */
function placesOf(mention: Mention): Range[] {
  const places: Range[] = [];
  for (const candidate of mention) {
    if (candidate.probability < Math.max(LIKELY_FROM, mention[0].probability / 2) && places.length) break;
    if (!places.some((place) => overlaps(place, candidate)) && places.push(candidate) === 3) break;
  }
  return places;
}

export function findingsOf({ items, changes }: Questions, judge: Judge, options: CleanOptions): RawFinding[] {
  const { explain, reportAt = REPORT_AT } = options;
  const findingOf = (question: Question, item: number | null, verdict: Verdict, confidence: number): RawFinding => {
    const { mention, slot } = question;
    const raw = item === null ? undefined : (question.item as ParsedItem).raw;
    const isSilent = verdict === 'unmentioned';
    return {
      slot: raw?.slot ?? slot.data.name,
      item,
      verdict,
      textValue: isSilent ? null : verdict === 'supported' ? (raw?.value as string) : mention[0].value.text,
      confidence,
      places: isSilent ? [] : placesOf(mention),
      reasons: explain ? judge.reasons(question, !isSilent) : undefined,
    };
  };
  const likely = changes
    .map((question): Change => ({ question, probability: judge.confidence(question) }))
    .filter(({ probability }) => probability >= reportAt)
    .sort((a, b) => b.probability - a.probability);

  const made: Change[] = [];
  const findings = items.map((question, item): RawFinding => {
    const stated = 1 - judge.confidence(question);
    const change = likely.find((each) => each.question.kind === 'replace' && each.question.slot === question.slot);
    if (change && change.probability > stated) {
      made.push(change);
      return findingOf({ ...change.question, item: question.item }, item, 'contradicted', change.probability);
    }
    if (stated >= EVEN_ODDS) return findingOf(question, item, 'supported', stated);
    if (question.slot.index >= 0) return findingOf(question, item, 'unmentioned', 1 - stated);
    const reason = 'the model never saw this slot, and the value is not in the text';
    return {
      slot: question.item?.raw.slot as string,
      item,
      verdict: 'unchecked',
      textValue: null,
      confidence: 0,
      places: [],
      reason,
    };
  });

  const additions: Change[] = [];
  for (const change of likely.filter(({ question }) => question.kind === 'add')) {
    // A doubtful replacement must not hide a likelier addition. In its own slot it may, or a value could be written twice.
    const rivals = made.filter(({ question, probability }) => {
      const doubtfulBelow = question.slot === change.question.slot ? REPORT_AT : EVEN_ODDS;
      return probability >= Math.min(doubtfulBelow, change.probability);
    });
    if (![...rivals, ...additions].some((other) => clash(other.question, change.question))) additions.push(change);
  }
  return findings.concat(
    additions
      .sort((a, b) => a.question.mention[0].from - b.question.mention[0].from)
      .map(({ question, probability }) => findingOf(question, null, 'missing', probability)),
  );
}

/** The same words add one value at most, a slot that holds one value gets one, and no value is added twice. */
function clash({ mention: [a], slot }: Question, { mention: [b] }: Question): boolean {
  if (overlaps(a, b)) return true;
  if (b.slot !== slot) return false;
  const [first, second] = [a.value.words, b.value.words];
  return !mayHoldSeveral(slot.data) || shareWithin(first, second) === 1 || shareWithin(second, first) === 1;
}
